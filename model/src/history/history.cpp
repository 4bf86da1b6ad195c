#include "inferlap/model/history.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>

#include "gate/outline.hpp"
#include "gate/rules.hpp"
#include "history/follow_network.hpp"
#include "history/tracks.hpp"

namespace inferlap {
namespace history {
namespace {

// The settings apply as they would in a comparison that had every layer under its latest name.
Comparison RulesFor(const std::vector<NetworkTrack>& tracks, const GateSettings& settings) {
  Comparison comparison;
  for (const NetworkTrack& track : tracks) {
    const NetworkSample network;
    gate::Lineup latest{.runs = {.after = {&network}}};
    for (const LayerTrack& layer : track.layers) {
      latest.tracks.push_back({.after = {layer.appearances.back().layer}});
    }
    comparison.networks.push_back(gate::OutlineOf(latest, false));
  }
  gate::ApplyRules(settings, comparison);
  return comparison;
}

double AmountOf(const HistoryChange& change) { return std::abs(change.after - change.before); }

// A step shares with the steps and the added and removed layers of its build, and creep with the
// creep that overlaps it.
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

// Returns the factor. A time of zero counts as 1 ns, so that a change is still a ratio.
double Anchor(TimeCourse& course) {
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
void AnchorToMeasuredTimes(History& history) {
  std::map<std::pair<std::size_t, std::optional<std::size_t>>, double> factors;
  for (std::size_t n = 0; n < history.networks.size(); ++n) {
    NetworkHistory& network = history.networks[n];
    factors[{n, std::nullopt}] = Anchor(network.inference);
    for (std::size_t i = 0; i < network.layers.size(); ++i) {
      factors[{n, i}] = Anchor(network.layers[i].time);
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

template <typename Item, typename Key>
void SortBy(std::vector<Item>& items, Key key) {
  std::stable_sort(items.begin(), items.end(),
                   [&](const Item& a, const Item& b) { return key(a) < key(b); });
}

}  // namespace
}  // namespace history

History FollowBuilds(const SeriesTimes& series, const GateSettings& settings) {
  History result{.series = series.name, .threshold = settings.threshold, .builds = series.builds};
  for (const RunTimes& run : series.runs) result.runs.push_back({run.build, run.name});
  std::vector<history::NetworkTrack> tracks = history::TracksOf(series);
  const auto networks = static_cast<double>(tracks.size());
  const Comparison rules = history::RulesFor(tracks, settings);
  result.notes = rules.notes;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    history::FollowNetwork(std::move(tracks[i]), rules.networks[i], settings.min_impact,
                           1 / networks, result);
  }
  history::SetShares(result);
  history::SortBy(result.changes, [](const HistoryChange& change) {
    return std::tuple(change.build, change.network, change.layer.has_value(),
                      -history::AmountOf(change));
  });
  history::SortBy(result.machine_changes, [](const MachineChange& change) { return change.build; });
  history::SortBy(result.events, [](const HistoryEvent& event) { return event.build; });
  history::AnchorToMeasuredTimes(result);
  return result;
}

std::string_view NameOf(HistoryChangeKind kind) {
  return kind == HistoryChangeKind::kStep ? "step" : "creep";
}

std::string_view NameOf(HistoryEventKind kind) {
  constexpr std::array<std::string_view, 4> kNames{"added", "removed", "renamed", "moved"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string DisplayName(const LayerHistory& layer) {
  return DisplayName(LayerComparison{.name = layer.name, .occurrence = layer.occurrence});
}

}  // namespace inferlap
