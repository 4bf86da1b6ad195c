// Follows each network and layer through all the runs of both builds.
#pragma once

#include <span>
#include <vector>

#include "inferlap/model/gate.hpp"

namespace inferlap::gate {

// One thing as it appears in each run that has it, in the order of the runs.
template <typename Sample>
struct Sides {
  std::vector<const Sample*> before;
  std::vector<const Sample*> after;

  [[nodiscard]] bool OnBoth() const { return !before.empty() && !after.empty(); }
  [[nodiscard]] const Sample& Latest() const { return *(after.empty() ? before : after).back(); }
};

using Track = Sides<LayerSample>;

struct Lineup {
  Sides<NetworkSample> runs;
  std::vector<Track> tracks;  // In the order in which they run.
};

// The result points into the runs.
std::vector<Lineup> LineUp(std::span<const RunSample> base_runs,
                           std::span<const RunSample> new_runs);

// The times from those runs in which there are any.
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
inline Sides<TimeSample> TimesOf(const Track& track) { return TimesOf(track, &LayerSample::time); }
inline Sides<TimeSample> TimesOf(const Sides<NetworkSample>& network) {
  return TimesOf(network, &NetworkSample::inference);
}

// Whether some run timed it only as far as a device's queue.
bool HasQueueTimes(const std::vector<const LayerSample*>& runs);

}  // namespace inferlap::gate
