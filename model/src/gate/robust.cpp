#include "gate/robust.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "inferlap/model/stats.hpp"

namespace inferlap::gate {

double Median(std::vector<double> values) { return Quantile(std::span(values), 0.5); }

std::vector<double> EvenQuantiles(std::vector<double> values, std::size_t count) {
  std::sort(values.begin(), values.end());
  const std::size_t last = values.size() - 1;
  const std::size_t steps = std::max<std::size_t>(count - 1, 1);
  std::vector<double> quantiles(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t below = i * last / steps;
    quantiles[i] = std::lerp(values[below], values[std::min(below + 1, last)],
                             static_cast<double>(i * last % steps) / static_cast<double>(steps));
  }
  return quantiles;
}

double WeightedMedian(std::span<const double> values, std::span<const double> weights) {
  std::vector<std::pair<double, double>> sorted(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) sorted[i] = {values[i], weights[i]};
  std::sort(sorted.begin(), sorted.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  double remaining = std::accumulate(weights.begin(), weights.end(), 0.0) / 2;
  for (const auto& [value, weight] : sorted) {
    remaining -= weight;
    if (remaining <= 0) return value;
  }
  return sorted.back().first;
}

double WeightedSpread(std::span<const double> values, std::span<const double> weights,
                      double centre) {
  std::vector<double> distances(values.begin(), values.end());
  for (double& distance : distances) distance = std::abs(distance - centre);
  return kMadToDeviation * WeightedMedian(distances, weights);
}

std::vector<double> SpeedWeights(std::vector<double> times) {
  std::vector<double> longest = times;
  const auto cap =
      longest.begin() + static_cast<std::ptrdiff_t>(std::min(kSpeedLayers, times.size()) - 1);
  std::nth_element(longest.begin(), cap, longest.end(), std::greater<>());
  for (double& time : times) time = std::max(1.0, std::min(time, *cap));
  return times;
}

double LogTime(double nanoseconds) { return std::log(std::max(nanoseconds, 1.0)); }

}  // namespace inferlap::gate
