// Findings about how inferences differ: a costly first one, outliers, and a drift over the run.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "findings/checks.hpp"
#include "findings/time_spent.hpp"
#include "inferlap/model/stats.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::findings {
namespace {

// This many inferences place a quartile well, and keep the cost the same however long the run is.
constexpr std::size_t kMostDurations = 2001;
constexpr std::size_t kFewestForOutliers = 4;
constexpr std::size_t kOutliersExplained = 16;
constexpr std::size_t kOutliersListed = 5;
constexpr std::size_t kFewestForDrift = 9;
constexpr double kSlowingRatio = 1.25;
constexpr double kSpeedingRatio = 1.5;
constexpr double kLeastDrift = 20 * kMicrosecond;

double DurationOf(const Inference& inference) {
  return static_cast<double>(inference.span.duration);
}

struct Durations {
  std::size_t count = 0;  // Of the sample.
  double median = 0;
  double low = 0;  // The quartiles.
  double high = 0;
  double deviation = 0;  // The median absolute deviation, scaled to match the standard deviation.
};

Durations DurationsOf(const Model& model, std::span<const InferenceId> inferences) {
  std::vector<double> durations;
  for (const Inference* inference : SampleInferences(model, inferences, kMostDurations)) {
    durations.push_back(DurationOf(*inference));
  }
  if (durations.empty()) return {};
  Durations usual{durations.size(), Quantile(durations, 0.5), Quantile(durations, 0.25),
                  Quantile(durations, 0.75)};
  for (double& duration : durations) duration = std::abs(duration - usual.median);
  usual.deviation = 1.4826 * Quantile(durations, 0.5);
  return usual;
}

bool SizesVary(const CheckedNetwork& checked) {
  return !checked.steady.empty() && checked.model.inferences[checked.steady.front()].input_shapes;
}

// The median is taken from the summary's table if that is of the same inferences, so that they
// agree.
Durations SteadyDurations(const CheckedNetwork& checked) {
  Durations usual = DurationsOf(checked.model, checked.steady);
  if (checked.summary.warmup > 0 && usual.count > 0 && !SizesVary(checked))
    usual.median = checked.summary.inferences.median;
  return usual;
}

// An inference stands out if it is beyond the run's own noise and is long enough to matter. That is
// twice the median and a millisecond more, or in a fast network five times the median.
double StandsOutAbove(const Durations& usual) {
  const double twice = usual.median + std::max(usual.median, kMillisecond);
  const double five_times = usual.median + std::max(4 * usual.median, 50 * kMicrosecond);
  return std::max(std::min(twice, five_times), usual.median + 6 * usual.deviation);
}

std::string FirstInferenceAdvice(const CheckedNetwork& checked) {
  return checked.Tip("slow-first-inference",
                     "The first inference also allocates memory and prepares weights and "
                     "kernels. Run one at start-up, "
                     "before latency matters, and leave it out of benchmarks.");
}

std::string FormatRatio(double ratio) {
  return fmt::format("{:.{}f}×", ratio, ratio < 100 ? 1 : 0);
}

ExtraTime ExtraOverSteady(const CheckedNetwork& checked,
                          std::span<const Inference* const> inferences) {
  TimeSpent extra;
  for (const Inference* inference : inferences) extra.Add(TimeSpentIn(checked, *inference), 1);
  extra.Add(TypicalTimeSpent(checked, checked.steady), -static_cast<double>(inferences.size()));
  return LocateExtraTime(checked, extra);
}

// `worst` begins with the slowest.
std::string OutliersInWords(std::span<const Inference* const> worst, std::size_t count) {
  std::vector<std::string> numbers;
  for (const Inference* inference : worst.first(std::min(worst.size(), kOutliersListed))) {
    numbers.push_back(std::to_string(inference->number));
  }
  return (count == 1 ? "Inference " : "Inferences ") + ListInWords(numbers, count);
}

}  // namespace

std::optional<Finding> CheckFirstInference(const CheckedNetwork& input) {
  if (!input.summary.first || input.network.inferences.empty()) return {};
  // Only inferences of the same size can be compared with it.
  const TextId shapes = input.model.inferences[input.network.inferences.front()].input_shapes;
  std::vector<InferenceId> alike;
  CheckedNetwork checked = input;
  if (shapes) {
    std::copy_if(input.steady.begin(), input.steady.end(), std::back_inserter(alike),
                 [&](InferenceId id) { return input.model.inferences[id].input_shapes == shapes; });
    checked.steady = alike;
  }
  const Inference* const first = &checked.model.inferences[checked.network.inferences.front()];
  const Durations usual = SteadyDurations(checked);
  if (first->number != 0 || !first->span.Finished() || usual.median <= 0) return {};
  const double duration = DurationOf(*first);
  // If the next is slower still, being first is not the cause.
  const Inference& next = checked.model.inferences[checked.steady.front()];
  if (duration < StandsOutAbove(usual) || duration < DurationOf(next)) return {};

  const ExtraTime where = ExtraOverSteady(checked, {&first, 1});
  return Finding{
      .code = "slow-first-inference",
      .message = fmt::format("The first inference took {}, {} the median of the others ({}); {}.",
                             FormatDuration(duration), FormatRatio(duration / usual.median),
                             FormatDuration(usual.median), where.words),
      .advice = FirstInferenceAdvice(checked),
      .layers = where.layers,
      .evidence = {
          {"first_ns", duration}, {"median_ns", usual.median}, {"ratio", duration / usual.median}}};
}

// A profile of averages may give the first inference's time, but not that of its layers.
std::optional<Finding> CheckUnlistedFirstInference(const CheckedNetwork& checked) {
  const Network& network = checked.network;
  const double usual = checked.summary.latency.value_or(0);
  if (!network.first_inference || !network.inferences.empty() || usual <= 0) return {};
  const auto first = static_cast<double>(*network.first_inference);
  const double deviation = network.average.value_or(Average()).stddev.value_or(0);
  if (first < StandsOutAbove({.median = usual, .deviation = deviation})) return {};
  return Finding{
      .code = "slow-first-inference",
      .message = fmt::format("The first inference took {}, {:.1f}× as long as the others ({}). The "
                             "profile does not show which layers took the extra time.",
                             FormatDuration(first), first / usual, FormatDuration(usual)),
      .advice = FirstInferenceAdvice(checked),
      .evidence = {{"first_ns", first}, {"mean_ns", usual}, {"ratio", first / usual}}};
}

std::optional<Finding> CheckOutliers(const CheckedNetwork& checked) {
  const Durations usual = SteadyDurations(checked);
  const double limit = StandsOutAbove(usual);
  if (usual.count < kFewestForOutliers || SizesVary(checked) || usual.median <= 0 ||
      static_cast<double>(checked.summary.inferences.max) < limit) {
    return {};
  }
  std::vector<const Inference*> outliers;
  for (const InferenceId id : checked.steady) {
    const Inference& inference = checked.model.inferences[id];
    if (DurationOf(inference) >= limit) outliers.push_back(&inference);
  }
  const std::size_t count = outliers.size();
  // If over a quarter of the inferences stand out, they are not exceptions.
  if (count == 0 || 4 * count > checked.steady.size()) return {};
  const auto end =
      outliers.begin() + static_cast<std::ptrdiff_t>(std::min(count, kOutliersExplained));
  std::partial_sort(outliers.begin(), end, outliers.end(), [](const auto* a, const auto* b) {
    return a->span.duration != b->span.duration ? a->span.duration > b->span.duration : a < b;
  });
  outliers.erase(end, outliers.end());

  const Inference& worst = *outliers.front();
  const ExtraTime where = ExtraOverSteady(checked, outliers);
  return Finding{
      .code = "outlier-inferences",
      .message = fmt::format(
          "{} took {}{}, {} the median ({}); {}.", OutliersInWords(outliers, count),
          count == 1 ? "" : "up to ", FormatDuration(DurationOf(worst)),
          FormatRatio(DurationOf(worst) / usual.median), FormatDuration(usual.median), where.words),
      .advice = fmt::format(
          "Look at the slowest with --inferences {}:{}. If the slow layer differs from one outlier "
          "to the next, another program is taking the core. Pin the process to a core, or stop the "
          "other program.",
          worst.number, worst.number + 1),
      .layers = where.layers,
      .evidence = {{"outliers", static_cast<double>(count)},
                   {"worst_inference", static_cast<double>(worst.number)},
                   {"worst_ns", DurationOf(worst)},
                   {"median_ns", usual.median}}};
}

std::optional<Finding> CheckDrift(const CheckedNetwork& checked) {
  if (checked.steady.size() < kFewestForDrift || SizesVary(checked)) return {};
  const std::size_t third = checked.steady.size() / 3;
  const auto early_ones = checked.steady.first(third);
  const auto late_ones = checked.steady.last(third);
  const Durations early = DurationsOf(checked.model, early_ones);
  const Durations middle = DurationsOf(checked.model, checked.steady.subspan(third, third));
  const Durations late = DurationsOf(checked.model, late_ones);
  const bool slows = late.median > early.median;
  const Durations& fast = slows ? early : late;
  const Durations& slow = slows ? late : early;
  const double change = slow.median - fast.median;
  // The ends must be well apart, and the middle of the run between them.
  if (fast.median <= 0 || change < kLeastDrift ||
      slow.median < (slows ? kSlowingRatio : kSpeedingRatio) * fast.median ||
      slow.low - fast.high < change / 2 || middle.median < fast.median - change / 4 ||
      middle.median > slow.median + change / 4) {
    return {};
  }

  TimeSpent extra = TypicalTimeSpent(checked, slows ? late_ones : early_ones);
  extra.Add(TypicalTimeSpent(checked, slows ? early_ones : late_ones), -1);
  const ExtraTime where = LocateExtraTime(checked, extra);
  return Finding{
      .code = "drift",
      .message = fmt::format(
          "Inferences drift {} over the run: the median goes from {} in its first third to {} in "
          "its last ({:+.0f}%); {}.",
          slows ? "slower" : "faster", FormatDuration(early.median), FormatDuration(late.median),
          100 * (late.median / early.median - 1), where.words),
      .advice = slows ? "If all layers slow down alike, check for thermal throttling and for other "
                        "busy programs. Set a fixed clock frequency before you compare runs."
                      : "The machine was still warming up or raising its clock frequency. Use a "
                        "larger --warmup, or set the CPU's frequency governor to performance.",
      .layers = where.layers,
      .evidence = {{"early_ns", early.median},
                   {"late_ns", late.median},
                   {"ratio", late.median / early.median}}};
}

}  // namespace inferlap::findings
