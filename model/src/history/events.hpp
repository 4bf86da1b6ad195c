// Finds where layers and networks were added, removed, renamed or moved to another back end.
#pragma once

#include <vector>

#include "history/tracks.hpp"
#include "inferlap/model/history.hpp"

namespace inferlap::history {

// Leaves HistoryEvent::network and HistoryEvent::time unset. `builds` is the length of the series.
std::vector<HistoryEvent> EventsOf(const NetworkTrack& network, std::size_t builds);

// Lists what differs in the layer between two builds, other than its time. If a build lacks the
// layer, the last earlier one that has it is used.
std::vector<LayerChange> DifferencesBetween(const LayerTrack& track, std::size_t before,
                                            std::size_t after);

}  // namespace inferlap::history
