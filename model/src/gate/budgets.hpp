// Holds the new build's times against absolute limits.
#pragma once

#include <span>

#include "gate/lineup.hpp"
#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::gate {

// `lineups` has one for each of the comparison's networks.
void CheckBudgets(const GateSettings& settings, std::span<const Lineup> lineups,
                  Comparison& comparison);

}  // namespace inferlap::gate
