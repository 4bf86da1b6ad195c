// Finds where layers and networks were added, removed, renamed or moved to another back end.
#pragma once

#include <vector>

#include "history/tracks.hpp"
#include "inferlap/model/history.hpp"

namespace inferlap::history {

// It leaves HistoryEvent::network and ::time unset. `builds` is how many the series has.
std::vector<HistoryEvent> EventsOf(const NetworkTrack& network, std::size_t builds);

// What differs between them other than the time, as a comparison would list it.
std::vector<LayerChange> DifferencesOf(const LayerSample& before, const LayerSample& after);
// What differs in the layer between two builds. Each stands for the last up to it that has the
// layer.
std::vector<LayerChange> DifferencesOf(const LayerTrack& track, std::size_t before,
                                       std::size_t after);

// Whether they are more than a new name.
bool MeanOtherWork(const std::vector<LayerChange>& differences);

}  // namespace inferlap::history
