// The parts of a network's comparison that need no test: names, connections, times and shares.
#pragma once

#include "gate/lineup.hpp"
#include "inferlap/model/comparison.hpp"

namespace inferlap::gate {

// A run that has only this time.
TimeSample SingleTime(double time);

// The two sides' distributions, and no verdict.
Difference Unjudged(const Sides<TimeSample>& times);

// Has a layer for each track. Without a base, none counts as added.
NetworkComparison OutlineOf(const Lineup& lineup, bool has_base);

// Sets the ranking, once the failures are known.
void RankLayers(NetworkComparison& network);

}  // namespace inferlap::gate
