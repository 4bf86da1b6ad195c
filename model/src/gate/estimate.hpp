// One estimate of how a time changed, with the t-test that says whether the change is sure. Runs
// are the samples. A shift is a difference of natural logarithms of time, so 0.05 is about 5%.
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

// The figure of each run that an estimate rests on.
enum class Basis : std::uint8_t { kMedian, kFastest, kCorrected, kSlowTimes };

struct Estimate {
  Basis basis = Basis::kMedian;
  double shift = 0;  // The new build's mean less the base's.
  RunCounts runs;
  bool paired = false;
  double variance = 0;  // Between runs.
  // A few runs can agree by luck, so at least this deviation is assumed between runs. The
  // assumption fades as runs are added.
  double assumed_deviation = 0;
  // The one-sided risks of a false alarm. The first holds if the true shift equals the margin, and
  // the second holds if nothing changed.
  double risk = 0;
  double unchanged_risk = 0.5;
  bool contradicted = false;  // Another check speaks against the shift, so it confirms nothing.

  void RaiseDeviationTo(double deviation);
  // Marks the estimate as contradicted unless another figure moved the same way, and at least half
  // as far.
  void RequireSupportFrom(double other_shift);

  // The standard error of `shift`, as it would be with these runs.
  [[nodiscard]] double StandardError(RunCounts counts) const;
  // Returns +1 if the time is surely slower by more than `margin`, -1 if it is surely faster by
  // more than that, and otherwise 0.
  [[nodiscard]] int Confirms(double margin) const;
  // Half the width of the 95% interval.
  [[nodiscard]] double IntervalRadius() const;
  // The true shift that these runs would confirm four times in five.
  [[nodiscard]] double Detectable(double margin, RunCounts counts) const;
};

// Compares the means of the two sides. Each side has one value for each run.
Estimate CompareMeans(std::span<const double> before, std::span<const double> after);

// Compares runs of which the n-th on each side were made one after the other. It needs at least two
// pairs.
Estimate ComparePairs(std::span<const double> before, std::span<const double> after);

// The value of Student's t that is exceeded with probability `risk`.
double CriticalT(double degrees_of_freedom, double risk);

}  // namespace inferlap::gate
