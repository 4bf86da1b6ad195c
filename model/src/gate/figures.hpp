// Fills in the parts of a network's comparison that need no statistical test: the names, the
// connections, the measured times and the shares.
#pragma once

#include "gate/match_runs.hpp"
#include "inferlap/model/comparison.hpp"

namespace inferlap::gate {

// Sets the distributions of the two sides, and gives no verdict.
Difference DistributionsOf(const Sides<TimeSample>& times);

// The result's layers are in the order of `matched.layers`. Those on only one side are marked as
// added or removed, but nothing counts as added if there is no base.
NetworkComparison CompareFigures(const MatchedNetwork& matched, bool has_base);

// Sets NetworkComparison::ranking. Call it once it is known which layers fail.
void RankLayers(NetworkComparison& network);

}  // namespace inferlap::gate
