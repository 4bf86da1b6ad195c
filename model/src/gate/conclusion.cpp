#include "gate/conclusion.hpp"

#include <algorithm>
#include <cmath>

namespace inferlap::gate {
namespace {

// A time is not called the same while it could be slower than its threshold by this much, nor
// if its median changed by more than a machine's speed does, which is up to three times.
constexpr double kLargestUnseenShift = 0.2;
constexpr double kLargestMachineShift = 1.1;

void SetFigures(const Evidence& evidence, Difference& difference) {
  const std::optional<double> measured = MeasuredChange(difference);
  if (!measured) return;
  const double change = evidence.basis == Basis::kMedian ? *measured : std::expm1(evidence.shift);
  difference.change = change;
  difference.corrected = evidence.basis == Basis::kCorrected;
  difference.of_fastest = evidence.basis == Basis::kFastest;
  difference.of_slow_times = evidence.basis == Basis::kSlowTimes;
  // Nothing in a single run shows how much the next one would differ.
  if (evidence.runs.OneASide()) return;
  // The test is of the runs' mean, which can lie a little way from their median.
  difference.interval = {std::min(change, std::expm1(evidence.shift - evidence.Radius())),
                         std::max(change, std::expm1(evidence.shift + evidence.Radius()))};
}

}  // namespace

int Case::Direction(const Evidence& one) const {
  return std::abs(std::expm1(one.shift)) < least_change ? 0 : one.Confirms(margin);
}

const Evidence& Case::Deciding() const {
  // A layer can be faster as a rule, and yet much slower now and then.
  for (const int direction : {1, -1}) {
    for (const Evidence& one : evidence) {
      if (Direction(one) == direction) return one;
    }
  }
  return evidence.front();
}

double Case::Detectable(RunCounts counts) const {
  double shift = HUGE_VAL;
  for (const Evidence& one : evidence) shift = std::min(shift, one.Detectable(margin, counts));
  return std::max(std::expm1(shift), least_change);
}

void Conclude(const Case& facts, Difference& difference) {
  const Evidence& evidence = facts.Deciding();
  SetFigures(evidence, difference);
  difference.detectable = facts.Detectable(evidence.runs);
  if (const int direction = facts.Direction(evidence); direction != 0) {
    difference.verdict = direction > 0 ? ChangeVerdict::kSlower : ChangeVerdict::kFaster;
    return;
  }
  const auto counts = [&](double change, double margin) {
    return std::abs(std::log1p(change)) > margin && std::abs(change) >= facts.least_change;
  };
  const double change = difference.change.value_or(std::expm1(evidence.shift));
  const double worst = difference.interval ? std::max(difference.interval->high, 0.0) : 0;
  const bool moved = counts(change, facts.margin);
  difference.suspect = moved && change > 0;
  const bool in_doubt = moved || counts(worst, facts.margin + kLargestUnseenShift) ||
                        counts(MeasuredChange(difference).value_or(0), kLargestMachineShift);
  difference.verdict = in_doubt ? ChangeVerdict::kUnclear : ChangeVerdict::kSame;
}

}  // namespace inferlap::gate
