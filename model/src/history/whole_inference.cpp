#include "history/whole_inference.hpp"

#include <algorithm>
#include <cmath>

#include "gate/numbers.hpp"

namespace inferlap::history {

std::vector<Reading> InferenceReadings(const NetworkTrack& network) {
  struct Sums {
    double measured = 0;
    double corrected = 0;
  };
  const std::uint32_t first_run = network.runs.front().run;
  std::vector<Sums> sums(network.runs.back().run - first_run + 1);
  for (const LayerTrack& layer : network.layers) {
    for (const Reading& reading : layer.readings) {
      sums[reading.run - first_run].measured += std::exp(reading.usual);
      sums[reading.run - first_run].corrected += std::exp(reading.Corrected());
    }
  }
  std::vector<Reading> readings;
  for (const auto& [run, build, times] : network.runs) {
    if (std::isnan(times->median)) continue;
    Reading reading{run, build, 0, 0, static_cast<float>(times->median)};
    const Sums& layers = sums[run - first_run];
    double usual = times->median;
    if (const auto [least, median] = times->between; layers.measured > 0 && !std::isnan(median)) {
      // A busy machine can interrupt most inferences between two layers, so the least time counts.
      // Where layers overlap, the time between them is negative and grows with theirs.
      usual = median >= 0 ? layers.measured + std::max(0.0, least)
                          : layers.measured * usual / (usual - median);
      reading.machine = static_cast<float>(std::log(layers.measured / layers.corrected));
    }
    reading.usual = static_cast<float>(gate::LogTime(usual));
    readings.push_back(reading);
  }
  return readings;
}

Levels LoadOf(std::vector<Reading> inferences) {
  for (Reading& run : inferences) {
    run.usual = static_cast<float>(gate::LogTime(run.median)) - run.usual;
    run.machine = 0;
  }
  Levels load = LevelsOf(inferences);
  SetVariances({&load, 1});
  return load;
}

double VariationWithinRuns(const NetworkTrack& network, double fraction) {
  std::vector<double> variations;
  for (const NetworkRun& run : network.runs) {
    const double variation = std::log(run.times->median / run.times->fastest);
    if (std::isfinite(variation)) variations.push_back(variation);
  }
  return variations.empty() ? 0 : gate::QuantileOf(std::move(variations), fraction);
}

}  // namespace inferlap::history
