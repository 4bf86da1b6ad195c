// Follows one network through the builds: its machine, then its layers, then the whole inference.
#pragma once

#include "gate/layer_rules.hpp"
#include "history/tracks.hpp"
#include "inferlap/model/history.hpp"

namespace inferlap::history {

// Appends the network to `history`, and appends its changes and events in no particular order.
// `risk_share` is its part of the risk of a false change.
void FollowNetwork(NetworkTrack track, const GateSettings& settings, gate::LayerRules& rules,
                   double risk_share, History& history);

}  // namespace inferlap::history
