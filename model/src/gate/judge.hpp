// Gives one network's inference and layers their verdicts, and says what they could have found.
#pragma once

#include <vector>

#include "gate/lineup.hpp"
#include "inferlap/model/comparison.hpp"

namespace inferlap::gate {

struct JudgeOptions {
  double threshold = 0;  // Where no rule overrides it.
  double min_impact = 0;
  bool paired = false;
};

// Both sides must have inferences, and `network` its distributions and thresholds.
void JudgeNetwork(const Lineup& lineup, const JudgeOptions& options, NetworkComparison& network,
                  std::vector<GateMessage>& notes);

// Whether some run timed it only as far as a GPU's queue.
bool HasQueueTimes(const std::vector<const LayerSample*>& runs);

}  // namespace inferlap::gate
