// Follows one network through the builds: its machine, then its layers, then the whole inference.
#pragma once

#include "history/tracks.hpp"
#include "inferlap/model/history.hpp"

namespace inferlap::history {

// Appends the network to `history`, with its changes and events, in no particular order.
// `rules` has its layers' names and thresholds. `risk_share` is its part of the risk of a false
// change.
void FollowNetwork(NetworkTrack track, const NetworkComparison& rules, double min_impact,
                   double risk_share, History& history);

}  // namespace inferlap::history
