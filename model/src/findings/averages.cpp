// Findings about what a profile hides: layers inside one row, time that is in no row, and the
// layers of a first inference of which only the length is known.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "findings/blame.hpp"
#include "findings/checks.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::findings {
namespace {

double SumOfLayers(const Subject& subject) {
  double sum = 0;
  for (const LayerSummary& layer : subject.summary.layers) sum += layer.per_inference.value_or(0);
  return sum;
}

}  // namespace

std::optional<Finding> CheckOpaqueLayers(const Subject& subject) {
  constexpr double kLeastHiddenShare = 0.5;
  const LayerGroup group = GroupLayers(
      subject, [](const LayerFacts& facts) { return facts.role == LayerRole::kOpaque; });
  // A row whose kernels are listed hides nothing.
  const auto has_kernels = [&](const LayerSummary& layer) {
    return subject.facts[layer.layer].role == LayerRole::kOpaque && layer.kernels.count > 0;
  };
  if (group.cost <= 0 || group.cost < kLeastHiddenShare * SumOfLayers(subject) ||
      std::any_of(subject.summary.layers.begin(), subject.summary.layers.end(), has_kernels)) {
    return {};
  }
  const auto is_inside = [&](const Kernel& kernel) { return kernel.layer == group.layers.front(); };
  if (std::count_if(subject.model.kernels.begin(), subject.model.kernels.end(), is_inside) > 1) {
    return {};
  }
  const double share = group.cost / SumOfLayers(subject);
  return Finding{
      .code = "opaque-layer",
      .message = fmt::format(
          "{} of the layers' time is in {} for many layers, which this profile does not show: {}.",
          FormatPercent(share),
          group.layers.size() == 1 ? "one row that stands"
                                   : fmt::format("{} rows that each stand", group.layers.size()),
          group.words),
      .advice = subject.Tip("opaque-layer",
                            "Use the profiler of the back end that compiled them, or profile once "
                            "without that back end to rank the layers."),
      .layers = group.layers,
      .evidence = {{"opaque_ns", group.cost}, {"share", share}}};
}

std::optional<Finding> CheckSumOfLayers(const Subject& subject) {
  constexpr double kLeastPart = 0.15;
  constexpr double kLeastDifference = 10 * kMicrosecond;
  const Network& network = subject.network;
  if (network.layers.empty() || !subject.model.layers[network.layers.front()].average ||
      network.average_is_sum_of_layers || !subject.summary.latency || subject.model.LostData()) {
    return {};
  }
  const double latency = *subject.summary.latency;
  const double sum = SumOfLayers(subject);
  if (latency <= 0 || std::abs(sum - latency) < std::max(kLeastPart * latency, kLeastDifference)) {
    return {};
  }
  const bool is_longer = sum > latency;
  return Finding{
      .code = "layers-do-not-add-up",
      .message = fmt::format(
          "The layers add up to {}, but an inference takes {}: {}.", FormatDuration(sum),
          FormatDuration(latency),
          is_longer ? fmt::format("they are {} too long", FormatPercent(sum / latency - 1))
                    : fmt::format("{} of it is in no layer", FormatPercent(1 - sum / latency))),
      .advice =
          is_longer
              ? subject.Tip("layers-take-longer",
                            "Timing each layer makes it slower, so trust the layers' shares more "
                            "than their times.")
              : subject.Tip(
                    "layers-take-less",
                    "The rest of the time goes to the runtime's own work and to copying data."),
      .evidence = {{"layers_ns", sum}, {"inference_ns", latency}, {"ratio", sum / latency}}};
}

std::optional<Finding> CheckUnlistedFirstInference(const Subject& subject) {
  const Network& network = subject.network;
  const double usual = subject.summary.latency.value_or(0);
  if (!network.first_inference || !network.inferences.empty() || usual <= 0) return {};
  const auto first = static_cast<double>(*network.first_inference);
  // As for a listed one: twice the usual and a millisecond more, or else five times the usual.
  const double twice = std::max(usual, kMillisecond);
  const double five_times = std::max(4 * usual, 50 * kMicrosecond);
  const double noise = 6 * network.average.value_or(Average()).stddev.value_or(0);
  if (first - usual < std::max(std::min(twice, five_times), noise)) return {};
  return Finding{
      .code = "slow-first-inference",
      .message = fmt::format("The first inference took {}, {:.1f}× as long as the others ({}). The "
                             "profile does not show which layers took the extra time.",
                             FormatDuration(first), first / usual, FormatDuration(usual)),
      .advice = subject.Tip("slow-first-inference",
                            "The first inference also allocates memory and prepares weights and "
                            "kernels. Run one at start-up, "
                            "before latency matters, and leave it out of benchmarks."),
      .evidence = {{"first_ns", first}, {"mean_ns", usual}, {"ratio", first / usual}}};
}

}  // namespace inferlap::findings
