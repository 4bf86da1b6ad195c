// Gives one network's times their verdicts, and says what the runs could have found.
#pragma once

#include <vector>

#include "gate/lineup.hpp"
#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::gate {

// Both sides must have inferences, and `network` its distributions and thresholds.
void JudgeNetwork(const Lineup& lineup, const GateSettings& settings, bool paired,
                  NetworkComparison& network, std::vector<GateMessage>& notes);

}  // namespace inferlap::gate
