#include "gate/input_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "inferlap/model/units.hpp"

namespace inferlap::gate {
namespace {

// A side needs two inferences a run and three in all, but ten in all are always enough.
std::uint64_t InferencesNeeded(const Distribution& side) {
  return std::clamp<std::uint64_t>(2 * side.run_medians.size(), 3, 10);
}

// A run and its copy would look like two runs that agree perfectly.
void NoteRepeatedRuns(std::span<const RunSample> base_runs, std::span<const RunSample> new_runs,
                      Comparison& comparison) {
  struct Seen {
    const RunSample* run;
    bool is_new;
  };
  std::map<std::vector<double>, Seen> seen;
  std::map<std::string_view, std::string> messages;  // One message of each code is enough.
  for (const bool is_new : {false, true}) {
    for (const RunSample& run : is_new ? new_runs : base_runs) {
      std::vector<double> times;
      for (const NetworkSample& network : run.networks) {
        times.insert(times.end(), network.inference.sorted.begin(), network.inference.sorted.end());
        for (const LayerSample& layer : network.layers) times.push_back(layer.time.median);
      }
      if (times.empty()) continue;
      const auto [first, is_first] = seen.try_emplace(std::move(times), Seen{&run, is_new});
      if (is_first) continue;
      const std::string same_times =
          fmt::format("{} has exactly the same times as {}", run.name, first->second.run->name);
      if (first->second.is_new == is_new) {
        messages.try_emplace(
            "repeated-run",
            same_times + ". A run that is given twice makes the result look surer than it is.");
      } else if (run.name == first->second.run->name) {
        messages.try_emplace("same-file",
                             run.name +
                                 " is given on both sides, so the same file is compared with "
                                 "itself. Each side needs runs of its own build.");
      } else {
        messages.try_emplace("copied-run",
                             same_times + " in the base, so a run is compared with its own copy.");
      }
    }
  }
  for (const auto& [code, message] : messages)
    comparison.notes.push_back({std::string(code), message});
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
bool IsMissingFromSomeRuns(const Sides<Sample>& sides, std::size_t base_runs,
                           std::size_t new_runs) {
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
  NoteRepeatedRuns(base_runs, new_runs, comparison);
  if (base_runs.empty()) return;
  NoteRefusals(base_runs, new_runs, comparison);
  if (base_runs.size() == 1 || new_runs.size() == 1) {
    comparison.notes.push_back({"one-run",
                                "One run of a build is too few to show how much its runs differ, "
                                "so only a change that is beyond doubt can fail the gate. Five "
                                "runs of each build work well, and inferlap bench makes them."});
  }
}

void NoteNetwork(const MatchedNetwork& matched, const NetworkComparison& network,
                 Comparison& comparison) {
  const Sides<NetworkSample>& runs = matched.runs;
  bool runs_differ =
      IsMissingFromSomeRuns(runs, comparison.base_runs.size(), comparison.new_runs.size());
  for (const MatchedLayer& samples : matched.layers) {
    runs_differ =
        runs_differ || IsMissingFromSomeRuns(samples, runs.before.size(), runs.after.size());
  }
  if (runs_differ) {
    comparison.notes.push_back(
        {"mixed-runs",
         fmt::format("Some runs lack {} or some of its layers, although other runs on the same "
                     "side have them. Check that each side has runs of only one build.",
                     network.name)});
  }
  const auto queued = std::ranges::count_if(network.layers, &LayerComparison::queue_time);
  if (queued != 0 && runs.OnBoth()) {
    comparison.notes.push_back(
        {"queue-times",
         fmt::format("For {} in {}, the profile shows only the time to queue work for a device or "
                     "to wait for it. These times are not judged, but the whole inference is. To "
                     "judge them too, profile with the device's timers on.",
                     FormatCount(queued, "layer"), network.name)});
  }
}

bool HasEnoughInferences(const Distribution& side) {
  return side.of_averages || side.count >= InferencesNeeded(side);
}

bool CanBeJudged(const NetworkComparison& network, Comparison& comparison) {
  const Difference& inference = network.inference;
  const bool base_is_short = !HasEnoughInferences(inference.before);
  if (!base_is_short && HasEnoughInferences(inference.after)) return true;
  const Distribution& side = base_is_short ? inference.before : inference.after;
  comparison.obstacles.push_back(
      {"too-few-inferences",
       fmt::format("There are too few inferences to judge {}. After the warm-up the {} has {}, and "
                   "at least {} are needed. About 30 in each run work well.",
                   network.name, base_is_short ? "base" : "new build", side.count,
                   InferencesNeeded(side))});
  return false;
}

}  // namespace inferlap::gate
