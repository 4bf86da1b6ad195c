// Gives one network's times their verdicts, and says how small a slowdown the runs could have
// found.
#pragma once

#include <vector>

#include "gate/match_runs.hpp"
#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::gate {

// Both sides must have inferences, and `network` must have its distributions and thresholds.
void JudgeNetwork(const MatchedNetwork& matched, const GateSettings& settings, bool paired,
                  NetworkComparison& network, std::vector<GateMessage>& notes);

}  // namespace inferlap::gate
