#include "findings/checked_network.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "inferlap/model/stats.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::findings {

LayerGroup GroupLayers(const CheckedNetwork& checked, bool (*counts)(const LayerFacts&)) {
  constexpr std::size_t kMostNamed = 3;
  LayerGroup group;
  std::vector<std::string> named;
  for (const std::size_t position : checked.summary.ranking) {
    const LayerSummary& layer = checked.summary.layers[position];
    if (!layer.per_inference || !counts(checked.facts[layer.layer])) continue;
    group.layers.push_back(layer.layer);
    group.cost += *layer.per_inference;
    if (named.size() == kMostNamed) continue;
    named.push_back(fmt::format("{} ({})", DisplayName(checked.LayerOf(layer)),
                                FormatDuration(*layer.per_inference)));
  }
  group.words = ListInWords(std::move(named), group.layers.size());
  return group;
}

std::vector<const Inference*> SampleInferences(const Model& model,
                                               std::span<const InferenceId> inferences,
                                               std::size_t most) {
  std::vector<const Inference*> sample;
  const std::size_t size = std::min(most, inferences.size());
  for (std::size_t i = 0; i < size; ++i) {
    const Inference& inference =
        model.inferences[inferences[(2 * i + 1) * inferences.size() / (2 * size)]];
    if (inference.span.Finished()) sample.push_back(&inference);
  }
  return sample;
}

std::vector<std::string> BackendsOfKind(const CheckedNetwork& checked, BackendKind kind) {
  std::set<std::string> backends;
  for (const LayerSummary& layer : checked.summary.layers) {
    if (layer.per_inference && checked.facts[layer.layer].backend == kind) {
      backends.emplace(checked.model.runtime->ShortBackend(checked.LayerOf(layer).backend));
    }
  }
  return {backends.begin(), backends.end()};
}

double MedianOf(std::vector<double> values) { return values.empty() ? 0 : Quantile(values, 0.5); }

std::span<const Overhead> OverheadsOf(const Model& model, const Inference& inference) {
  const InferenceId id = model.inferences.IdOf(inference);
  const auto begin = std::ranges::partition_point(
      model.overheads, [&](const Overhead& each) { return each.inference < id; });
  return {begin, std::find_if(begin, model.overheads.end(),
                              [&](const Overhead& each) { return each.inference != id; })};
}

double GpuWaitOf(const NetworkSummary& summary) {
  double wait = 0;
  for (const OverheadSummary& overhead : summary.overheads) {
    if (overhead.waits_for_gpu && overhead.time.count > 0) wait += overhead.time.median;
  }
  return wait;
}

std::string ListInWords(std::vector<std::string> items, std::size_t total) {
  if (total > items.size()) items.push_back(fmt::format("{} more", total - items.size()));
  std::string list;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) list += i + 1 < items.size() ? ", " : " and ";
    list += items[i];
  }
  return list;
}

}  // namespace inferlap::findings
