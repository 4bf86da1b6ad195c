// Tests times as they were measured, with the machine's speed still in them.
#pragma once

#include <vector>

#include "gate/evidence.hpp"
#include "gate/lineup.hpp"

namespace inferlap::gate {

// How much a shared machine's speed differs between runs, until the runs show it themselves.
inline constexpr double kMachineDeviation = 0.105;

struct MeasuredTest {
  double margin = 0;
  bool paired = false;
  double risk_share = 1;  // Its part of the risk, where many such tests are made.
};

// Any of the result may confirm a change; the first is the one to show if none does. Pairing only
// adds a test, so it cannot hide a change.
std::vector<Evidence> MeasuredEvidence(const Sides<TimeSample>& times, const MeasuredTest& test);

}  // namespace inferlap::gate
