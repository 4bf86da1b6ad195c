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
Sides<TimeSample> TimesOf(const Track& track);
Sides<TimeSample> TimesOf(const Sides<NetworkSample>& network);

}  // namespace inferlap::gate
