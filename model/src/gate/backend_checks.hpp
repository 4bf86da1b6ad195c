// Checks where the new build's layers ran, whatever their times.
#pragma once

#include "gate/match_runs.hpp"
#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::gate {

// Marks the layers that fell back or are not on a required back end, and fails them unless the
// settings allow it. `network` is one of the comparison's networks.
void CheckBackends(const GateSettings& settings, const MatchedNetwork& matched,
                   NetworkComparison& network, Comparison& comparison);

}  // namespace inferlap::gate
