// Checks the new build's times against the absolute limits in the settings.
#pragma once

#include <span>

#include "gate/match_runs.hpp"
#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::gate {

// `matched` has an entry for each of the comparison's networks.
void CheckBudgets(const GateSettings& settings, std::span<const MatchedNetwork> matched,
                  Comparison& comparison);

}  // namespace inferlap::gate
