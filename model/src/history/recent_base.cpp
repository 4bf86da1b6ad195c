// Chooses the stored runs that are the base of `diff --history`, and compares a new build with
// them.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "inferlap/model/history.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap {
namespace history {
namespace {

constexpr std::size_t kSearchedBuilds = 100;
// Older builds add little certainty, and may hold changes that were too small to find.
constexpr std::size_t kMostBaseBuilds = 10;

struct LastChange {
  std::size_t build = 0;
  std::string what;
};

LastChange LastChangeIn(const History& history) {
  LastChange last;
  const auto name_of = [&](std::size_t network, std::optional<std::size_t> layer) {
    return layer ? DisplayName(history.networks[network].layers[*layer]) : "";
  };
  // Of the changes at one build, the largest in a layer is the most useful to name.
  for (const bool of_layer : {true, false}) {
    for (const HistoryChange& change : history.changes) {
      if (change.last_build <= last.build || change.layer.has_value() != of_layer) continue;
      last = {change.last_build,
              fmt::format("{} became {}",
                          of_layer ? name_of(change.network, change.layer) : "the whole inference",
                          change.Change() > 0 ? "slower" : "faster")};
    }
  }
  for (const HistoryEvent& event : history.events) {
    if (event.build <= last.build || event.kind == HistoryEventKind::kRenamed) continue;
    const std::string layer = name_of(event.network, event.layer);
    last = {event.build,
            fmt::format("{} was {}{}", layer.empty() ? "a network" : layer, NameOf(event.kind),
                        event.kind == HistoryEventKind::kMoved ? " to another back end" : "")};
  }
  for (const MachineChange& change : history.machine_changes) {
    if (change.last_build > last.build) last = {change.last_build, "the machine changed"};
  }
  return last;
}

}  // namespace
}  // namespace history

HistoryBase RecentBase(const HistoryStore& store, const std::string& series,
                       const GateSettings& settings) {
  const History recent = FollowBuilds(store.Times(series, history::kSearchedBuilds), settings);
  const history::LastChange last = history::LastChangeIn(recent);
  const std::vector<Build>& builds = recent.builds;
  const std::size_t first =
      std::max(last.build, builds.size() - std::min(builds.size(), history::kMostBaseBuilds));

  HistoryBase base;
  for (const Build& build : std::span(builds).subspan(first)) {
    std::vector<RunSample> runs = store.Samples(series, build.id);
    std::move(runs.begin(), runs.end(), std::back_inserter(base.runs));
  }
  // One damaged run would otherwise make every verdict inconclusive until it is old enough.
  const auto lost_data = [](const RunSample& run) { return !run.losses.empty(); };
  const std::size_t left_out = std::all_of(base.runs.begin(), base.runs.end(), lost_data)
                                   ? 0
                                   : std::erase_if(base.runs, lost_data);
  if (builds.empty()) return base;

  base.description =
      fmt::format("The base is {} of {} in the history.", FormatCount(base.runs.size(), "run"),
                  first + 1 == builds.size()
                      ? "build " + builds.back().id
                      : fmt::format("builds {} to {}", builds[first].id, builds.back().id));
  if (first != 0 && first == last.build) {
    base.description +=
        fmt::format(" Earlier builds are left out, because {} at {}.", last.what, builds[first].id);
  }
  if (left_out != 0) {
    base.description +=
        fmt::format(" It leaves out {} that lost data.", FormatCount(left_out, "run"));
  }
  return base;
}

Comparison CompareWithHistory(const HistoryStore& store, const std::string& series,
                              std::span<const RunSample> new_runs,
                              std::span<const std::string> digests, const GateSettings& settings) {
  const HistoryBase base = RecentBase(store, series, settings);
  Comparison comparison = Compare(base.runs, new_runs, settings);
  comparison.notes.insert(comparison.notes.begin(), {"history-base", base.description});
  for (std::size_t i = 0; i < std::min(new_runs.size(), digests.size()); ++i) {
    const std::string build = store.BuildWithRun(series, digests[i]);
    if (build.empty()) continue;
    comparison.notes.push_back(
        {"copied-run",
         fmt::format(
             "{} is in the history already, in build {}. Compare a build before you add it.",
             new_runs[i].name, build)});
    break;
  }
  return comparison;
}

}  // namespace inferlap
