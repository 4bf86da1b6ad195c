// Findings about what a profile hides: layers inside one row, and time that is in no row.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "findings/checks.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::findings {
namespace {

double SumOfLayers(const CheckedNetwork& checked) {
  double sum = 0;
  for (const LayerSummary& layer : checked.summary.layers) sum += layer.per_inference.value_or(0);
  return sum;
}

}  // namespace

std::optional<Finding> CheckOpaqueLayers(const CheckedNetwork& checked) {
  constexpr double kLeastHiddenShare = 0.5;
  const LayerGroup group = GroupLayers(
      checked, [](const LayerFacts& facts) { return facts.role == LayerRole::kOpaque; });
  // A row whose kernels are listed hides nothing.
  const auto has_kernels = [&](const LayerSummary& layer) {
    return checked.facts[layer.layer].role == LayerRole::kOpaque && layer.kernels.count > 0;
  };
  if (group.cost <= 0 || group.cost < kLeastHiddenShare * SumOfLayers(checked) ||
      std::any_of(checked.summary.layers.begin(), checked.summary.layers.end(), has_kernels)) {
    return {};
  }
  const auto is_inside = [&](const Kernel& kernel) { return kernel.layer == group.layers.front(); };
  if (std::count_if(checked.model.kernels.begin(), checked.model.kernels.end(), is_inside) > 1) {
    return {};
  }
  const double share = group.cost / SumOfLayers(checked);
  return Finding{
      .code = "opaque-layer",
      .message = fmt::format(
          "{} of the layers' time is in {} for many layers, which this profile does not show: {}.",
          FormatPercent(share),
          group.layers.size() == 1 ? "one row that stands"
                                   : fmt::format("{} rows that each stand", group.layers.size()),
          group.words),
      .advice = checked.Tip("opaque-layer",
                            "Use the profiler of the back end that compiled them, or profile once "
                            "without that back end to rank the layers."),
      .layers = group.layers,
      .evidence = {{"opaque_ns", group.cost}, {"share", share}}};
}

std::optional<Finding> CheckSumOfLayers(const CheckedNetwork& checked) {
  constexpr double kLeastPart = 0.15;
  constexpr double kLeastDifference = 10 * kMicrosecond;
  const Network& network = checked.network;
  if (network.layers.empty() || !checked.model.layers[network.layers.front()].average ||
      network.average_is_sum_of_layers || !checked.summary.latency || checked.model.LostData()) {
    return {};
  }
  const double latency = *checked.summary.latency;
  const double sum = SumOfLayers(checked);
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
              ? checked.Tip("layers-take-longer",
                            "Timing each layer makes it slower, so trust the layers' shares more "
                            "than their times.")
              : checked.Tip(
                    "layers-take-less",
                    "The rest of the time goes to the runtime's own work and to copying data."),
      .evidence = {{"layers_ns", sum}, {"inference_ns", latency}, {"ratio", sum / latency}}};
}

}  // namespace inferlap::findings
