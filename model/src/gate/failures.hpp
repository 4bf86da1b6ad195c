// Puts into words why a network fails the gate.
#pragma once

#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::gate {

// Adds a failure for each time that fails. `network` is one of the comparison's, and is ranked.
void ReportFailures(const GateSettings& settings, const NetworkComparison& network,
                    Comparison& comparison);

}  // namespace inferlap::gate
