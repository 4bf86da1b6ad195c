#include "gate/machine_speed.hpp"

#include <numeric>

#include "support/sorting.hpp"

namespace inferlap::gate {

std::vector<std::size_t> SpeedLayers(const Values& times) {
  constexpr double kPartOfTime = 0.9;
  std::vector<std::size_t> order = SortedPositions(
      times.size(), [&](std::size_t a, std::size_t b) { return times[a] > times[b]; });
  double wanted = kPartOfTime * std::accumulate(times.begin(), times.end(), 0.0);
  std::size_t count = 0;
  while (count < order.size() && (count < kFewestPeers || wanted > 0))
    wanted -= times[order[count++]];
  order.resize(count);
  return order;
}

Values RemoveSpeed(std::span<Values> layers, std::span<const std::size_t> speed_layers,
                   double usual) {
  Values speeds(layers.front().size());
  Values excess(speed_layers.size());
  // There are two passes, because the usual times are only rough while the speed is still in them.
  for (int pass = 0; pass < 2; ++pass) {
    const Values usual_times =
        Each(speed_layers, [&](std::size_t layer) { return QuantileOf(layers[layer], usual); });
    for (std::size_t occasion = 0; occasion < speeds.size(); ++occasion) {
      for (std::size_t i = 0; i < excess.size(); ++i) {
        excess[i] = layers[speed_layers[i]][occasion] - usual_times[i];
      }
      const double speed = Median(excess);
      for (Values& layer : layers) layer[occasion] -= speed;
      speeds[occasion] += speed;
    }
  }
  return speeds;
}

}  // namespace inferlap::gate
