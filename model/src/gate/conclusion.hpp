// From the evidence on one time to its verdict and figures.
#pragma once

#include <vector>

#include "gate/evidence.hpp"
#include "inferlap/model/comparison.hpp"

namespace inferlap::gate {

struct Case {
  std::vector<Evidence> evidence;  // Any may confirm a change. If none does, the first is shown.
  double margin = 0;               // The threshold, as a shift.
  double least_change = 0;         // A smaller fraction, either way, does not matter.

  // +1 if this confirms a slowdown that matters, -1 for such a speed-up, else 0.
  [[nodiscard]] int Direction(const Evidence& one) const;
  // The evidence that the verdict rests on.
  [[nodiscard]] const Evidence& Deciding() const;
  // The smallest slowdown, as a fraction, that so many runs would find.
  [[nodiscard]] double Detectable(RunCounts counts) const;
};

// `difference` must have its distributions.
void Conclude(const Case& facts, Difference& difference);

}  // namespace inferlap::gate
