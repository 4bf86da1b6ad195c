// One estimate of a change, and what can be concluded from it. Runs are the samples, and all is in
// natural logarithms of time, so that 0.05 is about 5%.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace inferlap::gate {

struct RunCounts {
  std::size_t before = 0;
  std::size_t after = 0;

  // The variance of the difference of the two means, for runs of variance 1.
  [[nodiscard]] double VarianceFactor() const {
    return 1 / static_cast<double>(before) + 1 / static_cast<double>(after);
  }
  [[nodiscard]] bool OneASide() const { return before == 1 && after == 1; }
};

enum class Basis : std::uint8_t { kMedian, kFastest, kCorrected, kSlowTimes };

struct Evidence {
  Basis basis = Basis::kMedian;
  double shift = 0;  // New less base.
  RunCounts runs;
  bool paired = false;
  double variance = 0;  // Between runs.
  // A few runs can agree by luck. This is the deviation to assume of one; it fades as they add up.
  double assumed_deviation = 0;
  // The one-sided risks of an alarm where the true shift is just the margin, and where it is 0.
  double risk = 0;
  double unchanged_risk = 0.5;
  bool vetoed = false;  // Some other check speaks against it.

  void RaiseDeviationTo(double deviation);
  // Another figure bears it out if that moved the same way, and at least half as far.
  void VetoUnlessBorneOutBy(double other_shift);

  // The standard error of `shift`, as it would be with these runs.
  [[nodiscard]] double Error(RunCounts counts) const;
  // +1 if it is surely slower by more than `margin`, -1 if surely faster by that, else 0.
  [[nodiscard]] int Confirms(double margin) const;
  // Half the width of the 95% interval.
  [[nodiscard]] double Radius() const;
  // The true shift that these runs would confirm four times in five.
  [[nodiscard]] double Detectable(double margin, RunCounts counts) const;
};

// The difference of the means, with the variance that the values show. There is a value a run.
Evidence CompareMeans(std::span<const double> before, std::span<const double> after);

// The same where the n-th runs were made one after the other. It needs two pairs.
Evidence ComparePairs(std::span<const double> before, std::span<const double> after);

// Student's t that is exceeded with probability `alpha`.
double CriticalT(double freedom, double alpha);

}  // namespace inferlap::gate
