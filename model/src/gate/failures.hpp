// Puts into words why a network fails the gate.
#pragma once

#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::gate {

// Adds a message for each failure. `network` is one of the comparison's networks, and its layers
// must have been ranked.
void ReportFailures(const GateSettings& settings, const NetworkComparison& network,
                    Comparison& comparison);

}  // namespace inferlap::gate
