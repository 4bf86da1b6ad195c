// One estimate of a change, and what can be concluded from it. Runs are the samples, and all is in
// natural logarithms of time, so that 0.05 is about 5%.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace inferlap::gate {

struct RunCounts {
  std::size_t before = 0;
  std::size_t after = 0;

  // The variance of the difference of the two means, for runs of variance 1.
  [[nodiscard]] double Leverage() const {
    return 1 / static_cast<double>(before) + 1 / static_cast<double>(after);
  }
  [[nodiscard]] double Freedom() const { return static_cast<double>(before + after - 2); }
};

// How much one run differs from the next.
struct RunNoise {
  double variance = 0;  // As observed.
  // The deviation to assume before any is observed. It fades as runs are added, and is worth
  // `assumed_freedom` degrees of freedom.
  double assumed = 0;
  double assumed_freedom = 0;
  // With few runs, chance alone may put all of one side's in a slow spell of the machine. Then a
  // change must be larger than this, the machine's own swing.
  double swing = 0;
  bool paired = false;
};

enum class Basis : std::uint8_t { kMedian, kFastest, kCorrected };

struct Evidence {
  Basis basis = Basis::kMedian;
  double shift = 0;  // New less base.
  RunCounts runs;
  RunNoise noise;
  // The one-sided risk of an alarm that it may take where the true shift is just the margin, and
  // optionally a smaller one where there is no true shift at all.
  double alpha = 0;
  std::optional<double> unchanged_alpha;
  // Checks that assume no distribution can veto either conclusion.
  bool may_be_slower = true;
  bool may_be_faster = true;

  // The standard error of `shift`, as it would be with these runs.
  [[nodiscard]] double Error(RunCounts counts) const;
  // +1 if it is surely slower by more than `margin`, -1 if surely faster by that, else 0.
  [[nodiscard]] int Confirms(double margin) const;
  // Half the width of the 95% interval.
  [[nodiscard]] double Radius() const;
  // The true shift that these runs would confirm four times in five.
  [[nodiscard]] double Detectable(double margin, RunCounts counts) const;
};

double Mean(std::span<const double> values);
// The sum of squared distances from the mean.
double Scatter(std::span<const double> values);

// Student's t that is exceeded with probability `alpha`.
double CriticalT(double freedom, double alpha);

}  // namespace inferlap::gate
