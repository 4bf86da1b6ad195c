// Estimates a change from the times as they were measured, with the machine's speed still in them.
#pragma once

#include <vector>

#include "gate/estimate.hpp"
#include "gate/match_runs.hpp"

namespace inferlap::gate {

// The deviation of a shared machine's speed between runs that is assumed until the runs show it.
inline constexpr double kMachineDeviation = 0.105;

struct MeasuredOptions {
  double margin = 0;
  bool paired = false;
  double risk_share = 1;  // This test's part of the risk of a false alarm, if there are many tests.
};

// Returns the estimates for a TimeTest. Pairing only adds an estimate, so it cannot hide a change.
std::vector<Estimate> MeasuredEstimates(const Sides<TimeSample>& times,
                                        const MeasuredOptions& options);

}  // namespace inferlap::gate
