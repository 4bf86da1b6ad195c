#include "history/events.hpp"

#include <numeric>

#include "gate/layer_differences.hpp"

namespace inferlap::history {
namespace {

// Adds an event at each of `builds` where the layer or network appears or disappears. `present` has
// an item for each build or run that has it.
template <typename Items>
void AddAdditionsAndRemovals(const std::vector<std::size_t>& builds, const Items& present,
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

void AddRenamesAndMoves(const LayerTrack& track, std::size_t layer,
                        std::vector<HistoryEvent>& events) {
  for (std::size_t i = 1; i < track.appearances.size(); ++i) {
    const LayerSample& before = *track.appearances[i - 1].layer;
    const LayerSample& after = *track.appearances[i].layer;
    if (&before == &after) continue;
    for (const auto& [what, from, to] : gate::DifferencesOf(before, after)) {
      if (what != gate::kNameDiffers && what != gate::kBackendDiffers) continue;
      const auto kind =
          what == gate::kNameDiffers ? HistoryEventKind::kRenamed : HistoryEventKind::kMoved;
      events.push_back({kind, track.appearances[i].build, 0, layer, from, to});
    }
  }
}

}  // namespace

std::vector<HistoryEvent> EventsOf(const NetworkTrack& network, std::size_t builds) {
  std::vector<HistoryEvent> events;
  std::vector<std::size_t> all_builds(builds);
  std::iota(all_builds.begin(), all_builds.end(), 0);
  AddAdditionsAndRemovals(all_builds, network.runs, {}, events);

  std::vector<std::size_t> own_builds;
  ForEachBuild(network.runs, [&](auto runs) { own_builds.push_back(runs.front().build); });
  for (std::size_t i = 0; i < network.layers.size(); ++i) {
    AddAdditionsAndRemovals(own_builds, network.layers[i].appearances, i, events);
    AddRenamesAndMoves(network.layers[i], i, events);
  }
  return events;
}

std::vector<LayerChange> DifferencesBetween(const LayerTrack& track, std::size_t before,
                                            std::size_t after) {
  const auto layer_in = [&](std::size_t build) { return LastUpTo(track.appearances, build).layer; };
  return gate::DifferencesOf(*layer_in(before), *layer_in(after));
}

}  // namespace inferlap::history
