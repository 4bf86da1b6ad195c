#include "gate/evidence.hpp"

#include <algorithm>
#include <cmath>

#include "gate/numbers.hpp"

namespace inferlap::gate {
namespace {

// What the lower bounds on a variance are worth, in degrees of freedom.
constexpr double kBoundsFreedom = 8;

double CriticalFor(const Evidence& evidence, RunCounts counts, double risk) {
  const double freedom = static_cast<double>(counts.before + counts.after - 2) + kBoundsFreedom;
  return CriticalT(evidence.paired ? freedom / 2 : freedom, risk);
}

double SmallestConfirmedShift(const Evidence& evidence, double margin, RunCounts counts) {
  const double error = evidence.Error(counts);
  return std::max(margin + CriticalFor(evidence, counts, evidence.risk) * error,
                  CriticalFor(evidence, counts, evidence.unchanged_risk) * error);
}

}  // namespace

void Evidence::RaiseDeviationTo(double deviation) {
  variance = std::max(variance, deviation * deviation);
}

void Evidence::VetoUnlessBorneOutBy(double other_shift) {
  vetoed = vetoed || other_shift * shift < shift * shift / 2;
}

double Evidence::Error(RunCounts counts) const {
  const double assumed = assumed_deviation / static_cast<double>(counts.before + counts.after - 1);
  return std::sqrt(std::max(variance, assumed * assumed) * counts.VarianceFactor());
}

int Evidence::Confirms(double margin) const {
  if (vetoed || std::abs(shift) <= SmallestConfirmedShift(*this, margin, runs)) return 0;
  return shift > 0 ? 1 : -1;
}

double Evidence::Radius() const { return CriticalFor(*this, runs, 0.025) * Error(runs); }

double Evidence::Detectable(double margin, RunCounts counts) const {
  constexpr double kFourInFive = 0.8416;  // The normal distribution's 80th percentile.
  return SmallestConfirmedShift(*this, margin, counts) + kFourInFive * Error(counts);
}

Evidence CompareMeans(std::span<const double> before, std::span<const double> after) {
  const std::size_t freedom = std::max<std::size_t>(before.size() + after.size() - 2, 1);
  return {.shift = Mean(after) - Mean(before),
          .runs = {before.size(), after.size()},
          .variance = (Scatter(before) + Scatter(after)) / static_cast<double>(freedom)};
}

Evidence ComparePairs(std::span<const double> before, std::span<const double> after) {
  Values shifts(after.begin(), after.end());
  for (std::size_t i = 0; i < shifts.size(); ++i) shifts[i] -= before[i];
  return {.shift = Mean(shifts),
          .runs = {shifts.size(), shifts.size()},
          .paired = true,
          .variance = Scatter(shifts) / static_cast<double>(shifts.size() - 1) / 2};
}

}  // namespace inferlap::gate
