#include "gate/measured_times.hpp"

#include <algorithm>
#include <cmath>

#include "gate/numbers.hpp"

namespace inferlap::gate {
namespace {

constexpr double kMedianRisk = 0.002;
// This risk may be higher, because the fastest times are tested only where there are enough runs
// for the test of ranks to add certainty.
constexpr double kFastestRisk = 0.02;
constexpr std::size_t kRunsForRanks = 5;

struct LogTimes {
  Values before;
  Values after;
};

LogTimes LogsOf(const Sides<TimeSample>& times, double TimeSample::*statistic) {
  const auto log = [statistic](const TimeSample* run) { return LogTime(run->*statistic); };
  return {Each(times.before, log), Each(times.after, log)};
}

// Mann and Whitney's test, at a risk of about 0.5%, that `high` is more than `margin` above `low`.
// With up to five runs a side, it demands that the sides do not overlap at all. It is needed
// because a machine that flips between two speeds would fool the t-test alone.
bool RanksAbove(const Values& high, const Values& low, double margin) {
  double overlaps = 0;
  for (const double a : high) {
    for (const double b : low) overlaps += a - b <= margin ? 1 : 0;
  }
  const auto pairs = static_cast<double>(high.size() * low.size());
  const double deviation =
      std::sqrt(pairs * static_cast<double>(high.size() + low.size() + 1) / 12);
  return overlaps <= std::max(0.0, pairs / 2 - 2.576 * deviation - 0.5);
}

// `other` holds the fastest times if `logs` holds the medians, and the other way round. It must
// have moved beyond the margin too.
Estimate Unpaired(const LogTimes& logs, const LogTimes& other, double margin) {
  Estimate estimate = CompareMeans(logs.before, logs.after);
  if (estimate.runs.OneASide()) estimate.RaiseDeviationTo(kMachineDeviation);
  const double other_shift = Mean(other.after) - Mean(other.before);
  estimate.contradicted =
      estimate.shift > 0 ? other_shift <= margin || !RanksAbove(logs.after, logs.before, margin)
                         : other_shift >= -margin || !RanksAbove(logs.before, logs.after, margin);
  return estimate;
}

// The fastest of many inferences is faster than the fastest of a few, so fastest times can be
// compared only between runs of about the same length.
bool AreEquallyLong(const Sides<TimeSample>& times) {
  const std::uint64_t before = times.before.front()->count;
  const std::uint64_t after = times.after.front()->count;
  return before <= 2 * after && after <= 2 * before;
}

}  // namespace

std::vector<Estimate> MeasuredEstimates(const Sides<TimeSample>& times,
                                        const MeasuredOptions& options) {
  const LogTimes medians = LogsOf(times, &TimeSample::median);
  const LogTimes fastest = LogsOf(times, &TimeSample::fastest);
  const std::size_t runs = std::min(times.before.size(), times.after.size());
  std::vector<Estimate> all;
  if (options.paired && runs > 1) all.push_back(ComparePairs(medians.before, medians.after));
  all.push_back(Unpaired(medians, fastest, options.margin));
  // If a median lies far above its run's fastest time, the machine was busy, and the median is
  // uncertain by about half of that distance.
  all.back().RaiseDeviationTo(std::max(Mean(medians.before) - Mean(fastest.before),
                                       Mean(medians.after) - Mean(fastest.after)) /
                              2);
  for (Estimate& estimate : all) estimate.risk = kMedianRisk * options.risk_share;

  if (runs >= kRunsForRanks && AreEquallyLong(times)) {
    all.push_back(Unpaired(fastest, medians, options.margin));
    all.back().basis = fastest.after == medians.after ? Basis::kMedian : Basis::kFastest;
    all.back().risk = kFastestRisk * options.risk_share;
  }
  for (Estimate& estimate : all) estimate.assumed_deviation = kMachineDeviation;
  return all;
}

}  // namespace inferlap::gate
