#include "gate/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "gate/numbers.hpp"

namespace inferlap::gate {
namespace {

// A variance is never taken to be below certain bounds, which makes it surer than the runs alone
// would. The bounds count as this many degrees of freedom.
constexpr double kAssumedDegreesOfFreedom = 8;

double CriticalFor(const Estimate& estimate, RunCounts counts, double risk) {
  const double degrees_of_freedom =
      static_cast<double>(counts.before + counts.after - 2) + kAssumedDegreesOfFreedom;
  return CriticalT(estimate.paired ? degrees_of_freedom / 2 : degrees_of_freedom, risk);
}

double SmallestConfirmedShift(const Estimate& estimate, double margin, RunCounts counts) {
  const double error = estimate.StandardError(counts);
  return std::max(margin + CriticalFor(estimate, counts, estimate.risk) * error,
                  CriticalFor(estimate, counts, estimate.unchanged_risk) * error);
}

}  // namespace

void Estimate::RaiseDeviationTo(double deviation) {
  variance = std::max(variance, deviation * deviation);
}

void Estimate::RequireSupportFrom(double other_shift) {
  contradicted = contradicted || other_shift * shift < shift * shift / 2;
}

double Estimate::StandardError(RunCounts counts) const {
  const double assumed = assumed_deviation / static_cast<double>(counts.before + counts.after - 1);
  return std::sqrt(std::max(variance, assumed * assumed) * counts.VarianceFactor());
}

int Estimate::Confirms(double margin) const {
  if (contradicted || std::abs(shift) <= SmallestConfirmedShift(*this, margin, runs)) return 0;
  return shift > 0 ? 1 : -1;
}

double Estimate::IntervalRadius() const {
  return CriticalFor(*this, runs, 0.025) * StandardError(runs);
}

double Estimate::Detectable(double margin, RunCounts counts) const {
  constexpr double kFourInFive = 0.8416;  // The normal distribution's 80th percentile.
  return SmallestConfirmedShift(*this, margin, counts) + kFourInFive * StandardError(counts);
}

Estimate CompareMeans(std::span<const double> before, std::span<const double> after) {
  const std::size_t degrees_of_freedom = std::max<std::size_t>(before.size() + after.size() - 2, 1);
  return {.shift = Mean(after) - Mean(before),
          .runs = {before.size(), after.size()},
          .variance = (SumOfSquares(before) + SumOfSquares(after)) /
                      static_cast<double>(degrees_of_freedom)};
}

Estimate ComparePairs(std::span<const double> before, std::span<const double> after) {
  Values shifts(after.begin(), after.end());
  for (std::size_t i = 0; i < shifts.size(); ++i) shifts[i] -= before[i];
  return {.shift = Mean(shifts),
          .runs = {shifts.size(), shifts.size()},
          .paired = true,
          .variance = SumOfSquares(shifts) / static_cast<double>(shifts.size() - 1) / 2};
}

}  // namespace inferlap::gate
