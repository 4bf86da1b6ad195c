// The parts of a network's comparison that need no test: names, connections, times and shares.
#pragma once

#include "gate/lineup.hpp"
#include "inferlap/model/comparison.hpp"

namespace inferlap::gate {

// Has a layer for each track. Without a base, none counts as added.
NetworkComparison OutlineOf(const Lineup& lineup, bool has_base);

// Sets each layer's delta and share, and the ranking, once changes and failures are known.
void RankLayers(NetworkComparison& network);

}  // namespace inferlap::gate
