// Evidence from times as they were measured, with the machine's changing speed still in them.
#pragma once

#include <vector>

#include "gate/evidence.hpp"
#include "gate/lineup.hpp"

namespace inferlap::gate {

// The deviation between runs on a shared machine, to assume until the runs show their own. With
// one run a side it makes the gate ask for 1.9 times the time.
inline constexpr double kSharedMachineDeviation = 0.14;

struct MeasuredTest {
  double margin = 0;
  double risk_share = 1;  // Its part of the risk of a false alarm, where several are tested.
  double assumed = kSharedMachineDeviation;
  bool paired = false;
};

// Two looks, of which either may confirm a change: at the runs' medians, then at their fastest
// inferences, which a busy machine disturbs least. Both sides must have times.
std::vector<Evidence> MeasuredEvidence(const Sides<TimeSample>& times, const MeasuredTest& test);

// The shift of the runs' medians.
double MedianShift(const Sides<TimeSample>& times);

}  // namespace inferlap::gate
