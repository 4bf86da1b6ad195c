// Findings about how inferences differ: a costly first one, outliers, and a drift over the run.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "findings/blame.hpp"
#include "findings/checks.hpp"
#include "inferlap/model/stats.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::findings {
namespace {

// Enough to place a quartile well, and to keep the cost the same however long the run is.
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

struct Level {
  std::size_t count = 0;  // Of the sample.
  double median = 0;
  double low = 0;  // The quartiles.
  double high = 0;
  double deviation = 0;  // From the median's, scaled to match the standard one.
};

Level LevelOf(const Model& model, std::span<const InferenceId> inferences) {
  std::vector<double> durations;
  for (const Inference* inference : SampleOf(model, inferences, kMostDurations)) {
    durations.push_back(DurationOf(*inference));
  }
  if (durations.empty()) return {};
  Level level{durations.size(), Quantile(durations, 0.5), Quantile(durations, 0.25),
              Quantile(durations, 0.75)};
  for (double& duration : durations) duration = std::abs(duration - level.median);
  level.deviation = 1.4826 * Quantile(durations, 0.5);
  return level;
}

bool SizesVary(const Subject& subject) {
  return !subject.steady.empty() && subject.model.inferences[subject.steady.front()].input_shapes;
}

// Its median is the one in the table, where that is of the same inferences.
Level SteadyLevel(const Subject& subject) {
  Level level = LevelOf(subject.model, subject.steady);
  if (subject.summary.warmup > 0 && level.count > 0 && !SizesVary(subject))
    level.median = subject.summary.inferences.median;
  return level;
}

// Beyond this an inference stands out from the run's own noise, and matters: it takes twice the
// median and a millisecond more, or in a fast network five times the median.
double StandsOutAbove(const Level& level) {
  const double twice = level.median + std::max(level.median, kMillisecond);
  const double five_times = level.median + std::max(4 * level.median, 50 * kMicrosecond);
  return std::max(std::min(twice, five_times), level.median + 6 * level.deviation);
}

std::string FormatRatio(double ratio) {
  return fmt::format("{:.{}f}×", ratio, ratio < 100 ? 1 : 0);
}

Blame BlameAgainstSteady(const Subject& subject, std::span<const Inference* const> inferences) {
  Breakdown extra;
  for (const Inference* inference : inferences) extra.Add(BreakdownOf(subject, *inference), 1);
  extra.Add(TypicalBreakdown(subject, subject.steady), -static_cast<double>(inferences.size()));
  return BlameFor(subject, extra);
}

// `worst` begins with the slowest.
std::string OutliersInWords(std::span<const Inference* const> worst, std::size_t count) {
  std::vector<std::string> numbers;
  for (const Inference* inference : worst.first(std::min(worst.size(), kOutliersListed))) {
    numbers.push_back(std::to_string(inference->number));
  }
  if (count > numbers.size()) numbers.push_back(fmt::format("{} more", count - numbers.size()));
  return (count == 1 ? "Inference " : "Inferences ") + ListInWords(numbers);
}

}  // namespace

std::optional<Finding> CheckFirstInference(const Subject& input) {
  if (!input.summary.first || input.network.inferences.empty()) return {};
  // Only inferences of the same size can be compared with it.
  const TextId shapes = input.model.inferences[input.network.inferences.front()].input_shapes;
  std::vector<InferenceId> alike;
  Subject subject = input;
  if (shapes) {
    std::copy_if(input.steady.begin(), input.steady.end(), std::back_inserter(alike),
                 [&](InferenceId id) { return input.model.inferences[id].input_shapes == shapes; });
    subject.steady = alike;
  }
  const Inference* const first = &subject.model.inferences[subject.network.inferences.front()];
  const Level level = SteadyLevel(subject);
  if (first->number != 0 || !first->span.Finished() || level.median <= 0) return {};
  const double duration = DurationOf(*first);
  // If the next is slower still, being first is not the cause.
  const Inference& next = subject.model.inferences[subject.steady.front()];
  if (duration < StandsOutAbove(level) || duration < DurationOf(next)) return {};

  const Blame blame = BlameAgainstSteady(subject, {&first, 1});
  return Finding{
      .code = "slow-first-inference",
      .message = fmt::format("The first inference took {}, {} the median of the others ({}); {}.",
                             FormatDuration(duration), FormatRatio(duration / level.median),
                             FormatDuration(level.median), blame.words),
      .advice = subject.Tip("slow-first-inference",
                            "The first inference also allocates memory and prepares weights and "
                            "kernels. Run one at start-up, "
                            "before latency matters, and leave it out of benchmarks."),
      .layers = blame.layers,
      .evidence = {
          {"first_ns", duration}, {"median_ns", level.median}, {"ratio", duration / level.median}}};
}

std::optional<Finding> CheckOutliers(const Subject& subject) {
  const Level level = SteadyLevel(subject);
  const double limit = StandsOutAbove(level);
  if (level.count < kFewestForOutliers || SizesVary(subject) || level.median <= 0 ||
      static_cast<double>(subject.summary.inferences.max) < limit) {
    return {};
  }
  std::vector<const Inference*> outliers;
  for (const InferenceId id : subject.steady) {
    const Inference& inference = subject.model.inferences[id];
    if (DurationOf(inference) >= limit) outliers.push_back(&inference);
  }
  const std::size_t count = outliers.size();
  // So many are a second level, not exceptions.
  if (count == 0 || 4 * count > subject.steady.size()) return {};
  const auto end =
      outliers.begin() + static_cast<std::ptrdiff_t>(std::min(count, kOutliersExplained));
  std::partial_sort(outliers.begin(), end, outliers.end(), [](const auto* a, const auto* b) {
    return a->span.duration != b->span.duration ? a->span.duration > b->span.duration : a < b;
  });
  outliers.erase(end, outliers.end());

  const Inference& worst = *outliers.front();
  const Blame blame = BlameAgainstSteady(subject, outliers);
  return Finding{
      .code = "outlier-inferences",
      .message = fmt::format(
          "{} took {}{}, {} the median ({}); {}.", OutliersInWords(outliers, count),
          count == 1 ? "" : "up to ", FormatDuration(DurationOf(worst)),
          FormatRatio(DurationOf(worst) / level.median), FormatDuration(level.median), blame.words),
      .advice = fmt::format(
          "Look at the slowest with --inferences {}:{}. If the slow layer differs from one outlier "
          "to the next, another program is taking the core. Pin the process to a core, or stop the "
          "other program.",
          worst.number, worst.number + 1),
      .layers = blame.layers,
      .evidence = {{"outliers", static_cast<double>(count)},
                   {"worst_inference", static_cast<double>(worst.number)},
                   {"worst_ns", DurationOf(worst)},
                   {"median_ns", level.median}}};
}

std::optional<Finding> CheckDrift(const Subject& subject) {
  if (subject.steady.size() < kFewestForDrift || SizesVary(subject)) return {};
  const std::size_t third = subject.steady.size() / 3;
  const auto early_ones = subject.steady.first(third);
  const auto late_ones = subject.steady.last(third);
  const Level early = LevelOf(subject.model, early_ones);
  const Level middle = LevelOf(subject.model, subject.steady.subspan(third, third));
  const Level late = LevelOf(subject.model, late_ones);
  const bool slows = late.median > early.median;
  const Level& fast = slows ? early : late;
  const Level& slow = slows ? late : early;
  const double change = slow.median - fast.median;
  // The ends must be well apart, and the middle of the run between them.
  if (fast.median <= 0 || change < kLeastDrift ||
      slow.median < (slows ? kSlowingRatio : kSpeedingRatio) * fast.median ||
      slow.low - fast.high < change / 2 || middle.median < fast.median - change / 4 ||
      middle.median > slow.median + change / 4) {
    return {};
  }

  Breakdown extra = TypicalBreakdown(subject, slows ? late_ones : early_ones);
  extra.Add(TypicalBreakdown(subject, slows ? early_ones : late_ones), -1);
  const Blame blame = BlameFor(subject, extra);
  return Finding{
      .code = "drift",
      .message = fmt::format(
          "Inferences drift {} over the run: the median goes from {} in its first third to {} in "
          "its last ({:+.0f}%); {}.",
          slows ? "slower" : "faster", FormatDuration(early.median), FormatDuration(late.median),
          100 * (late.median / early.median - 1), blame.words),
      .advice = slows ? "If all layers slow down alike, check for thermal throttling and for other "
                        "busy programs. Set a fixed clock frequency before you compare runs."
                      : "The machine was still warming up or raising its clock frequency. Use a "
                        "larger --warmup, or set the CPU's frequency governor to performance.",
      .layers = blame.layers,
      .evidence = {{"early_ns", early.median},
                   {"late_ns", late.median},
                   {"ratio", late.median / early.median}}};
}

}  // namespace inferlap::findings
