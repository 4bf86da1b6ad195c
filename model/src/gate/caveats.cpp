#include "gate/caveats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "gate/judge.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::gate {
namespace {

// A copy of a run looks like perfect agreement between two.
void NoteRepeatedRuns(std::span<const RunSample> runs, Comparison& comparison) {
  std::map<std::vector<double>, const RunSample*> seen;
  for (const RunSample& run : runs) {
    if (run.networks.empty() || run.networks.front().inference.count == 0) continue;
    const auto [first, is_new] = seen.emplace(run.networks.front().inference.sorted, &run);
    if (is_new) continue;
    comparison.notes.push_back(
        {"repeated-run",
         fmt::format("{} has the very times of {}. A run that is given twice makes the result look "
                     "surer than it is.",
                     run.name, first->second->name)});
    return;
  }
}

void NoteRefusals(std::span<const RunSample> base_runs, std::span<const RunSample> new_runs,
                  Comparison& comparison) {
  std::set<std::pair<std::string_view, std::string_view>> known;
  for (const RunSample& run : base_runs) {
    for (const Fallback& fallback : run.fallbacks) known.emplace(fallback.op, fallback.backend);
  }
  for (const RunSample& run : new_runs) {
    for (const Fallback& fallback : run.fallbacks) {
      if (!known.emplace(fallback.op, fallback.backend).second) continue;
      comparison.notes.push_back(
          {"new-refusal",
           fmt::format("In the new build, {} refuses a {} layer{}{}", fallback.backend, fallback.op,
                       fallback.reason.empty() ? "." : ": ", fallback.reason)});
    }
  }
}

template <typename Sample>
bool IsPatchy(const Sides<Sample>& sides, std::size_t base_runs, std::size_t new_runs) {
  return (!sides.before.empty() && sides.before.size() != base_runs) ||
         (!sides.after.empty() && sides.after.size() != new_runs);
}

}  // namespace

bool ReportLosses(std::span<const RunSample> runs, Comparison& comparison) {
  bool lost = false;
  for (const RunSample& run : runs) {
    if (run.losses.empty()) continue;
    lost = true;
    comparison.obstacles.push_back(
        {"lost-data", fmt::format("{} lost data. {}", run.name, Describe(run.losses.front()))});
  }
  return lost;
}

void NoteRuns(std::span<const RunSample> base_runs, std::span<const RunSample> new_runs,
              Comparison& comparison) {
  NoteRepeatedRuns(base_runs, comparison);
  NoteRepeatedRuns(new_runs, comparison);
  if (!base_runs.empty()) NoteRefusals(base_runs, new_runs, comparison);
}

void NoteNetwork(const Lineup& lineup, const NetworkComparison& network, Comparison& comparison) {
  const Sides<NetworkSample>& runs = lineup.runs;
  bool patchy = IsPatchy(runs, comparison.base_runs.size(), comparison.new_runs.size());
  std::uint64_t queued = 0;
  for (const Track& track : lineup.tracks) {
    patchy = patchy || IsPatchy(track, runs.before.size(), runs.after.size());
    if (HasQueueTimes(track.before) || HasQueueTimes(track.after)) ++queued;
  }
  if (patchy) {
    comparison.notes.push_back(
        {"mixed-runs", fmt::format("The runs of one side differ: some lack {}, or layers of it. "
                                   "Are they all of the same build?",
                                   network.name)});
  }
  if (queued != 0 && runs.OnBoth()) {
    comparison.notes.push_back(
        {"queue-times",
         fmt::format("The times of {} in {} are those of queueing work for the GPU or waiting for "
                     "it, and are not compared. The whole inference is. To compare them, use "
                     "profiler reports with GPU timers on.",
                     FormatCount(queued, "layer"), network.name)});
  }
}

}  // namespace inferlap::gate
