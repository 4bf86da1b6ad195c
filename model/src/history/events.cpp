#include "history/events.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "gate/outline.hpp"

namespace inferlap::history {
namespace {

// Adds an event wherever `present` begins or ceases to follow `builds`, of which it is a part.
template <typename Items>
void AddComingsAndGoings(const std::vector<std::size_t>& builds, const Items& present,
                         std::optional<std::size_t> layer, std::vector<HistoryEvent>& events) {
  auto next = present.begin();
  bool was_there = false;
  for (const std::size_t build : builds) {
    const bool is_there = next != present.end() && next->build == build;
    while (next != present.end() && next->build == build) ++next;
    if (build != builds.front() && is_there != was_there) {
      events.push_back({.kind = is_there ? HistoryEventKind::kAdded : HistoryEventKind::kRemoved,
                        .build = build,
                        .layer = layer});
    }
    was_there = is_there;
  }
}

void AddAlterations(const LayerTrack& track, std::size_t layer, std::vector<HistoryEvent>& events) {
  for (std::size_t i = 1; i < track.appearances.size(); ++i) {
    const LayerSample& before = *track.appearances[i - 1].layer;
    const LayerSample& after = *track.appearances[i].layer;
    if (&before == &after) continue;
    for (const auto& [what, from, to] : DifferencesOf(before, after)) {
      if (what != "name" && what != "back end") continue;
      const auto kind = what == "name" ? HistoryEventKind::kRenamed : HistoryEventKind::kMoved;
      events.push_back({kind, track.appearances[i].build, 0, layer, from, to});
    }
  }
}

}  // namespace

std::vector<HistoryEvent> EventsOf(const NetworkTrack& network, std::size_t builds) {
  std::vector<HistoryEvent> events;
  std::vector<std::size_t> all_builds(builds);
  std::iota(all_builds.begin(), all_builds.end(), 0);
  AddComingsAndGoings(all_builds, network.runs, {}, events);

  std::vector<std::size_t> own_builds;
  ForEachBuild(network.runs, [&](auto runs) { own_builds.push_back(runs.front().build); });
  for (std::size_t i = 0; i < network.layers.size(); ++i) {
    AddComingsAndGoings(own_builds, network.layers[i].appearances, i, events);
    AddAlterations(network.layers[i], i, events);
  }
  return events;
}

std::vector<LayerChange> DifferencesOf(const LayerSample& before, const LayerSample& after) {
  // Where one layer of a graph changes, all the others come here too.
  const auto facts = [](const LayerSample& layer) {
    return std::tie(layer.name, layer.op, layer.backend, layer.shapes, layer.data_types,
                    layer.kernels);
  };
  if (facts(before) == facts(after)) return {};
  const NetworkSample network;
  const gate::Lineup lineup{{{&network}, {&network}}, {gate::Track{{&before}, {&after}}}};
  return gate::OutlineOf(lineup, true).layers.front().changes;
}

std::vector<LayerChange> DifferencesOf(const LayerTrack& track, std::size_t before,
                                       std::size_t after) {
  const auto layer_in = [&](std::size_t build) { return LastUpTo(track.appearances, build).layer; };
  return DifferencesOf(*layer_in(before), *layer_in(after));
}

bool MeanOtherWork(const std::vector<LayerChange>& differences) {
  return std::any_of(differences.begin(), differences.end(),
                     [](const LayerChange& difference) { return difference.what != "name"; });
}

}  // namespace inferlap::history
