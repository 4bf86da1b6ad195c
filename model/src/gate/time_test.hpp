// Turns the estimates of how one time changed into its verdict.
#pragma once

#include <vector>

#include "gate/estimate.hpp"
#include "inferlap/model/comparison.hpp"

namespace inferlap::gate {

// The test of one layer's time, or of the whole inference's.
struct TimeTest {
  // Any of them may confirm a change. If none does, the first is the one that is shown.
  std::vector<Estimate> estimates;
  double margin = 0;        // The threshold, as a shift.
  double least_change = 0;  // A change by a smaller fraction, in either direction, does not matter.

  // Returns +1 if the estimate confirms a slowdown that matters, -1 if it confirms such a speed-up,
  // and otherwise 0.
  [[nodiscard]] int Direction(const Estimate& one) const;
  // The estimate that the verdict rests on.
  [[nodiscard]] const Estimate& Deciding() const;
  // The smallest slowdown, as a fraction, that so many runs would find.
  [[nodiscard]] double Detectable(RunCounts counts) const;
};

// Sets the verdict and the figures that go with it. `difference` must have its distributions.
void SetVerdict(const TimeTest& test, Difference& difference);

}  // namespace inferlap::gate
