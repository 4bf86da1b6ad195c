// Reduces a model to the few facts about each layer that `compare` shows.
#include "inferlap/model/averages.hpp"
#include "inferlap/model/modules.hpp"
#include "inferlap/model/operators.hpp"
#include "inferlap/model/side_by_side.hpp"

namespace inferlap {

ComparedProfile ProfileToCompare(const Model& model, std::optional<std::uint32_t> warmup) {
  const Summary summary = Summarize(model, {.warmup = warmup});
  const Table<std::string, Layer> modules = ModulePaths(model);
  ComparedProfile profile{.name = model.name,
                          .runtime = std::string(model.runtime->name),
                          .has_only_means = HasAverages(model),
                          .depth = FittingDepth(model, summary)};
  for (const NetworkSummary& network : summary.networks) {
    if (summary.networks.size() == 1) profile.latency = network.latency;
    const Network& source = model.networks[network.network];
    profile.has_model_file = profile.has_model_file || source.match;
    ComparedProfile::Network& compared = profile.networks.emplace_back();
    compared.name = DisplayName(model, source);
    for (const LayerSummary& row : network.layers) {
      const Layer& layer = model.layers[row.layer];
      const std::optional<Product> product = WorkOf(model, layer).product;
      const bool is_named =
          !layer.name.empty() && !layer.name_is_generated && !layer.name_is_placeholder;
      compared.layers.push_back(
          {.name = DisplayName(layer),
           .stable_name = is_named ? model.runtime->stable_name(layer) : "",
           .op = std::string(CommonOperator(layer.op)),
           .backend = std::string(model.runtime->ShortBackend(layer.backend)),
           .module = modules[row.layer],
           .nodes = layer.source ? layer.source->nodes : std::vector<SourceNode>(),
           .product = product ? std::optional(product->kind) : std::nullopt,
           .time = row.per_inference,
           .is_added =
               layer.source ? layer.source->origin == Origin::kAdded : model.FactsOf(layer).added});
      profile.has_queue_times = profile.has_queue_times || row.meaning == TimeMeaning::kQueueing;
    }
  }
  return profile;
}

}  // namespace inferlap
