#include "gate/time_test.hpp"

#include <algorithm>
#include <cmath>

namespace inferlap::gate {
namespace {

// A time is not called unchanged if its interval reaches this far beyond the threshold.
constexpr double kLargestUnseenShift = 0.2;
// Nor is it if its median changed by more than a machine's speed does, which is up to three times.
constexpr double kLargestMachineShift = 1.1;

void SetFigures(const Estimate& estimate, Difference& difference) {
  const std::optional<double> measured = MeasuredChange(difference);
  if (!measured) return;
  const double change = estimate.basis == Basis::kMedian ? *measured : std::expm1(estimate.shift);
  difference.change = change;
  difference.corrected = estimate.basis == Basis::kCorrected;
  difference.of_fastest = estimate.basis == Basis::kFastest;
  difference.of_slow_times = estimate.basis == Basis::kSlowTimes;
  // Nothing in a single run shows how much the next one would differ.
  if (estimate.runs.OneASide()) return;
  // The test is of the runs' mean, which can lie a little way from their median.
  difference.interval = {std::min(change, std::expm1(estimate.shift - estimate.IntervalRadius())),
                         std::max(change, std::expm1(estimate.shift + estimate.IntervalRadius()))};
}

}  // namespace

int TimeTest::Direction(const Estimate& one) const {
  return std::abs(std::expm1(one.shift)) < least_change ? 0 : one.Confirms(margin);
}

const Estimate& TimeTest::Deciding() const {
  // A slowdown comes first, because a layer can be faster as a rule and much slower now and then.
  for (const int direction : {1, -1}) {
    for (const Estimate& one : estimates) {
      if (Direction(one) == direction) return one;
    }
  }
  return estimates.front();
}

double TimeTest::Detectable(RunCounts counts) const {
  double shift = HUGE_VAL;
  for (const Estimate& one : estimates) shift = std::min(shift, one.Detectable(margin, counts));
  return std::max(std::expm1(shift), least_change);
}

void SetVerdict(const TimeTest& test, Difference& difference) {
  const Estimate& estimate = test.Deciding();
  SetFigures(estimate, difference);
  difference.detectable = test.Detectable(estimate.runs);
  if (const int direction = test.Direction(estimate); direction != 0) {
    difference.verdict = direction > 0 ? ChangeVerdict::kSlower : ChangeVerdict::kFaster;
    return;
  }
  const auto counts = [&](double change, double margin) {
    return std::abs(std::log1p(change)) > margin && std::abs(change) >= test.least_change;
  };
  const double change = difference.change.value_or(std::expm1(estimate.shift));
  const double worst = difference.interval ? std::max(difference.interval->high, 0.0) : 0;
  const bool moved = counts(change, test.margin);
  difference.suspect = moved && change > 0;
  const bool in_doubt = moved || counts(worst, test.margin + kLargestUnseenShift) ||
                        counts(MeasuredChange(difference).value_or(0), kLargestMachineShift);
  difference.verdict = in_doubt ? ChangeVerdict::kUnclear : ChangeVerdict::kSame;
}

}  // namespace inferlap::gate
