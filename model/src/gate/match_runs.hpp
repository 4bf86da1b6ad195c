// Finds each network and each layer in all the runs of the base and of the new build.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "inferlap/model/gate.hpp"

namespace inferlap::gate {

// The samples of one network, layer or time, from each run that has it, in the order of the runs.
// `before` is the base, and `after` is the new build.
template <typename Sample>
struct Sides {
  std::vector<const Sample*> before;
  std::vector<const Sample*> after;

  [[nodiscard]] bool OnBoth() const { return !before.empty() && !after.empty(); }
  [[nodiscard]] const Sample& Latest() const { return *(after.empty() ? before : after).back(); }
};

using MatchedLayer = Sides<LayerSample>;

struct MatchedNetwork {
  Sides<NetworkSample> runs;
  std::vector<MatchedLayer> layers;  // In the order in which they run.
};

// The result points into the runs.
std::vector<MatchedNetwork> MatchRuns(std::span<const RunSample> base_runs,
                                      std::span<const RunSample> new_runs);

// Gives the sample of each layer in each run its position in `matched.layers`.
std::unordered_map<const LayerSample*, std::size_t> PositionsOfSamples(
    const MatchedNetwork& matched);

// Takes one time from each sample, and leaves out the runs in which it was not measured.
template <typename Sample>
Sides<TimeSample> TimesOf(const Sides<Sample>& sides, TimeSample Sample::*member) {
  const auto collect = [member](const std::vector<const Sample*>& samples) {
    std::vector<const TimeSample*> times;
    for (const Sample* sample : samples) {
      if ((sample->*member).count != 0) times.push_back(&(sample->*member));
    }
    return times;
  };
  return {collect(sides.before), collect(sides.after)};
}
inline Sides<TimeSample> TimesOf(const MatchedLayer& samples) {
  return TimesOf(samples, &LayerSample::time);
}
inline Sides<TimeSample> TimesOf(const Sides<NetworkSample>& network) {
  return TimesOf(network, &NetworkSample::inference);
}

// Whether some run measured only the time to queue the layer's work, or to wait for a device.
bool HasQueueTimes(const std::vector<const LayerSample*>& runs);

}  // namespace inferlap::gate
