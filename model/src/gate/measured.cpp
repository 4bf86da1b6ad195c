#include "gate/measured.hpp"

#include <algorithm>
#include <cmath>

#include "gate/robust.hpp"

namespace inferlap::gate {
namespace {

constexpr double kMedianAlpha = 0.002;
// Higher, because this look must also pass a rank test.
constexpr double kFastestAlpha = 0.02;
constexpr double kMeasuredFreedom = 4;
// A shared machine's fast and slow spells lie up to 1.8 times apart.
constexpr double kLargestSwing = 0.59;

std::vector<double> LogsOf(const std::vector<const TimeSample*>& runs, double TimeSample::*field) {
  std::vector<double> logs;
  logs.reserve(runs.size());
  for (const TimeSample* run : runs) logs.push_back(LogTime(run->*field));
  return logs;
}

// Mann and Whitney's test, at about 0.5%, that `high` is more than `margin` above `low`. With up
// to five runs a side, it asks that no two overlap. A machine that flips between two speeds is far
// from normal, and would fool the t-test alone.
bool RanksAbove(const std::vector<double>& high, const std::vector<double>& low, double margin) {
  double overlaps = 0;
  for (const double a : high) {
    for (const double b : low) overlaps += a - b <= margin ? 1 : 0;
  }
  const auto pairs = static_cast<double>(high.size() * low.size());
  const double deviation =
      std::sqrt(pairs * static_cast<double>(high.size() + low.size() + 1) / 12);
  return overlaps <= std::max(0.0, pairs / 2 - 2.576 * deviation - 0.5);
}

// The most that the speed changed within one run.
double SwingOf(const Sides<TimeSample>& times) {
  double swing = 0;
  for (const auto* side : {&times.before, &times.after}) {
    for (const TimeSample* run : *side) {
      swing = std::max(swing, LogTime(run->p90) - LogTime(run->fastest));
    }
  }
  return std::min(swing, kLargestSwing);
}

// The fastest of many inferences is faster than the fastest of a few.
bool AreEquallyLong(const Sides<TimeSample>& times) {
  const double ratio = static_cast<double>(times.after.front()->count) /
                       static_cast<double>(times.before.front()->count);
  return ratio >= 0.5 && ratio <= 2;
}

double PairVariance(const std::vector<double>& before, std::vector<double> after) {
  for (std::size_t i = 0; i < after.size(); ++i) after[i] -= before[i];
  return Scatter(after) / static_cast<double>(after.size() - 1) / 2;
}

Evidence Look(const Sides<TimeSample>& times, Basis basis, const MeasuredTest& test) {
  const auto field = basis == Basis::kFastest ? &TimeSample::fastest : &TimeSample::median;
  const std::vector<double> before = LogsOf(times.before, field);
  const std::vector<double> after = LogsOf(times.after, field);
  Evidence evidence{.basis = basis,
                    .shift = Mean(after) - Mean(before),
                    .runs = {before.size(), after.size()},
                    .noise = {.variance = test.assumed * test.assumed,
                              .assumed = test.assumed,
                              .assumed_freedom = kMeasuredFreedom,
                              .paired = test.paired}};
  // A machine that left the other layers alone did not swing.
  if (test.assumed >= kSharedMachineDeviation) evidence.noise.swing = SwingOf(times);
  if (evidence.runs.Freedom() > 0) {
    evidence.noise.variance = test.paired
                                  ? PairVariance(before, after)
                                  : (Scatter(before) + Scatter(after)) / evidence.runs.Freedom();
  }
  if (!test.paired) {
    evidence.may_be_slower = RanksAbove(after, before, test.margin);
    evidence.may_be_faster = RanksAbove(before, after, test.margin);
  }
  return evidence;
}

}  // namespace

std::vector<Evidence> MeasuredEvidence(const Sides<TimeSample>& times, const MeasuredTest& test) {
  Evidence medians = Look(times, Basis::kMedian, test);
  medians.alpha = kMedianAlpha * test.risk_share;

  MeasuredTest unpaired = test;
  unpaired.paired = false;
  Evidence fastest =
      Look(times, AreEquallyLong(times) ? Basis::kFastest : Basis::kMedian, unpaired);
  fastest.alpha = kFastestAlpha * test.risk_share;
  fastest.may_be_slower = fastest.may_be_slower && medians.shift > test.margin;
  fastest.may_be_faster = fastest.may_be_faster && medians.shift < -test.margin;
  return {medians, fastest};
}

double MedianShift(const Sides<TimeSample>& times) {
  return Mean(LogsOf(times.after, &TimeSample::median)) -
         Mean(LogsOf(times.before, &TimeSample::median));
}

}  // namespace inferlap::gate
