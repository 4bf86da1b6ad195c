// Evidence about layers with the machine's speed taken out: each is held against its peers, the
// other layers that ran on the same back end in the same runs.
#pragma once

#include <vector>

#include "gate/evidence.hpp"
#include "gate/lineup.hpp"

namespace inferlap::gate {

struct Correction {
  std::vector<Evidence> layers;  // One per peer.
  double common_shift = 0;       // What was taken out. The machine caused it, or the build did.
  // Not 0 where the peers fall into two large camps, of which either may be the one that changed:
  // how much slower the other camp became than the one taken as unchanged.
  double split = 0;
};

// There must be at least kSpeedLayers peers, each with times in the same runs. `risk_share` is
// their part of the risk of a false alarm, and `margin` the least shift that matters.
Correction Correct(const std::vector<const Track*>& peers, double margin, double risk_share);

}  // namespace inferlap::gate
