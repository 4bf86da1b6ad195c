// Checks where the new build's layers ran, whatever their times.
#pragma once

#include "gate/lineup.hpp"
#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::gate {

// Marks the layers that fell back or are not on a required back end, and fails them as the settings
// say. `network` is one of the comparison's.
void CheckBackends(const GateSettings& settings, const Lineup& lineup, NetworkComparison& network,
                   Comparison& comparison);

}  // namespace inferlap::gate
