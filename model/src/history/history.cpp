#include "inferlap/model/history.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>

#include "gate/layer_rules.hpp"
#include "gate/naming.hpp"
#include "history/follow_network.hpp"
#include "history/tracks.hpp"
#include "support/sorting.hpp"

namespace inferlap {
namespace history {
namespace {

double AmountOf(const HistoryChange& change) { return std::abs(change.after - change.before); }

// A step's share is of all the steps and the added and removed layers at its build. A creep's share
// is of all the creep that overlaps it.
void SetShares(History& history) {
  std::map<std::pair<std::size_t, std::size_t>, double> steps;  // By network and build.
  std::vector<const HistoryChange*> creeps;
  for (const HistoryEvent& event : history.events) {
    if (event.layer) steps[{event.network, event.build}] += event.time.value_or(0);
  }
  for (const HistoryChange& change : history.changes) {
    if (!change.layer) continue;
    if (change.kind == HistoryChangeKind::kCreep) {
      creeps.push_back(&change);
    } else {
      steps[{change.network, change.build}] += AmountOf(change);
    }
  }
  const auto total_with = [&](const HistoryChange& change) {
    if (change.kind == HistoryChangeKind::kStep) return steps[{change.network, change.build}];
    double total = 0;
    for (const HistoryChange* other : creeps) {
      const bool overlaps = other->build <= change.last_build && change.build <= other->last_build;
      if (overlaps && other->network == change.network) total += AmountOf(*other);
    }
    return total;
  };
  for (HistoryChange& change : history.changes) {
    if (change.layer) change.share = AmountOf(change) / total_with(change);
  }
}

void SortByBuild(History& history) {
  const auto key = [](const HistoryChange& change) {
    return std::tuple(change.build, change.network, change.layer.has_value(), -AmountOf(change));
  };
  StableSort(history.changes, [&](const auto& a, const auto& b) { return key(a) < key(b); });
  const auto is_earlier = [](const auto& a, const auto& b) { return a.build < b.build; };
  StableSort(history.machine_changes, is_earlier);
  StableSort(history.events, is_earlier);
}

// Returns the factor that it scaled by. A time of zero counts as 1 ns, so that a change is still a
// ratio.
double ScaleToMeasuredTime(TimeCourse& course) {
  if (course.builds.empty()) return 1;
  const double factor = std::max(course.builds.back().measured, 1.0) / course.builds.back().fitted;
  for (RunPoint& run : course.runs) run.usual *= factor;
  for (BuildPoint& build : course.builds) {
    build.usual *= factor;
    build.fitted *= factor;
  }
  return factor;
}

// Changes are found in times that have the noise taken out, and those can be shorter than any that
// was measured. So each course is scaled to end at its measured time, which keeps its ratios.
void ScaleToMeasuredTimes(History& history) {
  std::map<std::pair<std::size_t, std::optional<std::size_t>>, double> factors;
  for (std::size_t n = 0; n < history.networks.size(); ++n) {
    NetworkHistory& network = history.networks[n];
    factors[{n, std::nullopt}] = ScaleToMeasuredTime(network.inference);
    for (std::size_t i = 0; i < network.layers.size(); ++i) {
      factors[{n, i}] = ScaleToMeasuredTime(network.layers[i].time);
    }
  }
  for (HistoryChange& change : history.changes) {
    const double factor = factors.at({change.network, change.layer});
    change.before *= factor;
    change.after *= factor;
  }
  for (HistoryEvent& event : history.events) {
    if (event.time) *event.time *= factors.at({event.network, event.layer});
  }
}

}  // namespace
}  // namespace history

History FollowBuilds(const SeriesTimes& series, const GateSettings& settings) {
  History result{.series = series.name, .threshold = settings.threshold, .builds = series.builds};
  for (const RunTimes& run : series.runs) result.runs.push_back({run.build, run.name});
  std::vector<history::NetworkTrack> tracks = history::TracksOf(series);
  const auto networks = static_cast<double>(tracks.size());
  gate::LayerRules rules(settings);
  for (history::NetworkTrack& track : tracks) {
    history::FollowNetwork(std::move(track), settings, rules, 1 / networks, result);
  }
  rules.NoteUnmatchedPatterns(result.notes);
  history::SetShares(result);
  history::SortByBuild(result);
  history::ScaleToMeasuredTimes(result);
  return result;
}

ChangeTotals ChangeTotalsOf(const History& history, std::size_t network) {
  const std::vector<LayerHistory>& layers = history.networks.at(network).layers;
  ChangeTotals totals{.layers = std::vector<ChangeTotal>(layers.size())};
  for (const HistoryChange& change : history.changes) {
    if (change.network != network) continue;
    ChangeTotal& total = change.layer ? totals.layers[*change.layer] : totals.inference;
    ++total.changes;
    total.factor *= 1 + change.Change();
    total.amount += history::AmountOf(change);
  }
  const auto weight = [&](std::size_t i) {
    const std::vector<BuildPoint>& builds = layers[i].time.builds;
    return std::tuple(totals.layers[i].amount, !layers[i].removed,
                      builds.empty() ? 0 : builds.back().fitted);
  };
  totals.ranking = SortedPositions(
      layers.size(), [&](std::size_t a, std::size_t b) { return weight(a) > weight(b); });
  return totals;
}

std::string_view NameOf(HistoryChangeKind kind) {
  return kind == HistoryChangeKind::kStep ? "step" : "creep";
}

std::string_view NameOf(HistoryEventKind kind) {
  constexpr std::array<std::string_view, 4> kNames{"added", "removed", "renamed", "moved"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string DisplayName(const LayerHistory& layer) {
  return gate::NumberedName(layer.name, layer.occurrence);
}

}  // namespace inferlap
