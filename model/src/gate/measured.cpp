#include "gate/measured.hpp"

#include <algorithm>
#include <cmath>

#include "gate/numbers.hpp"

namespace inferlap::gate {
namespace {

constexpr double kMedianRisk = 0.002;
// Higher, because it is used only where there are enough runs for their order to be evidence too.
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

// Mann and Whitney's test, at about 0.5%, that `high` is more than `margin` above `low`. With up
// to five runs a side, it asks that no two overlap. A machine that flips between two speeds is far
// from normal, and would fool the t-test alone.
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

// `other` is the other statistic, which must at least point the same way.
Evidence Unpaired(const LogTimes& logs, const LogTimes& other, double margin) {
  Evidence evidence = CompareMeans(logs.before, logs.after);
  if (evidence.runs.OneASide()) evidence.RaiseDeviationTo(kMachineDeviation);
  const double other_shift = Mean(other.after) - Mean(other.before);
  evidence.vetoed = evidence.shift > 0
                        ? other_shift <= margin || !RanksAbove(logs.after, logs.before, margin)
                        : other_shift >= -margin || !RanksAbove(logs.before, logs.after, margin);
  return evidence;
}

// The fastest of many inferences is faster than the fastest of a few.
bool AreEquallyLong(const Sides<TimeSample>& times) {
  const std::uint64_t before = times.before.front()->count;
  const std::uint64_t after = times.after.front()->count;
  return before <= 2 * after && after <= 2 * before;
}

}  // namespace

std::vector<Evidence> MeasuredEvidence(const Sides<TimeSample>& times, const MeasuredTest& test) {
  const LogTimes medians = LogsOf(times, &TimeSample::median);
  const LogTimes fastest = LogsOf(times, &TimeSample::fastest);
  const std::size_t runs = std::min(times.before.size(), times.after.size());
  std::vector<Evidence> all;
  if (test.paired && runs > 1) all.push_back(ComparePairs(medians.before, medians.after));
  all.push_back(Unpaired(medians, fastest, test.margin));
  // A median that is far above its run's fastest time is the machine's doing, and that unsure.
  all.back().RaiseDeviationTo(std::max(Mean(medians.before) - Mean(fastest.before),
                                       Mean(medians.after) - Mean(fastest.after)) /
                              2);
  for (Evidence& evidence : all) evidence.risk = kMedianRisk * test.risk_share;

  if (runs >= kRunsForRanks && AreEquallyLong(times)) {
    all.push_back(Unpaired(fastest, medians, test.margin));
    all.back().basis = fastest.after == medians.after ? Basis::kMedian : Basis::kFastest;
    all.back().risk = kFastestRisk * test.risk_share;
  }
  for (Evidence& evidence : all) evidence.assumed_deviation = kMachineDeviation;
  return all;
}

}  // namespace inferlap::gate
