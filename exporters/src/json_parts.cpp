#include "json_parts.hpp"

#include <algorithm>
#include <cmath>

namespace inferlap {

void AddStats(JsonWriter& json, const Stats& stats) {
  const auto known_from = [&](std::uint64_t count, auto value) {
    return stats.count >= count ? std::optional(value) : std::nullopt;
  };
  json.Field("count", stats.count)
      .Field("total_ns", stats.total)
      .Field("min_ns", known_from(1, stats.min))
      .Field("median_ns", known_from(1, stats.median))
      .Field("mean_ns", known_from(1, stats.mean))
      .Field("p90_ns", known_from(1, stats.p90))
      .Field("p99_ns", known_from(1, stats.p99))
      .Field("max_ns", known_from(1, stats.max))
      .Field("stddev_ns", known_from(2, stats.stddev));
}

void AddStats(JsonWriter& json, const Average& average, std::optional<double> total) {
  const auto whole = [](std::optional<double> time) -> std::optional<Nanos> {
    if (!time) return {};
    return std::llround(std::min(*time, static_cast<double>(kMaxTime)));
  };
  json.Field("count", average.count)
      .Field("total_ns", whole(total ? total : average.Total()))
      .Field("min_ns", whole(average.min))
      .Field("median_ns", average.median)
      .Field("mean_ns", average.mean)
      .Field("p90_ns", average.p90)
      .Field("p99_ns", average.p99)
      .Field("max_ns", whole(average.max))
      .Field("stddev_ns", average.stddev);
}

void AddDiagnostics(JsonWriter& json, const Model& model) {
  json.Objects("diagnostics", model.diagnostics, [&](const Diagnostic& diagnostic) {
    const ProblemInfo& info = InfoOf(diagnostic.problem);
    json.Field("code", info.code)
        .Field("severity", NameOf(info.severity))
        .Field("count", diagnostic.count)
        .Field("offset", diagnostic.offset)
        .Field("message", Describe(diagnostic));
  });
}

void AddProperties(JsonWriter& json, std::string_view key, const Model& model,
                   const std::vector<Property>& properties) {
  if (properties.empty()) return;
  json.Key(key).BeginObject();
  for (const Property& property : properties) {
    json.Field(model.text[property.key], model.text[property.value]);
  }
  json.EndObject();
}

void AddLayerIdentity(JsonWriter& json, const Model& model, const Layer& layer) {
  json.IdField("id", layer.id).TextField("name", layer.name).TextField("backend", layer.backend);
  json.TextField("operator", layer.op);
  json.IdField("parent",
               layer.parent ? std::optional(model.layers[layer.parent].id) : std::nullopt);
  if (!layer.module.empty()) json.Field("module", layer.module);
  if (!layer.tensors.empty()) {
    json.Objects("tensors", layer.tensors, [&](const TensorDescription& tensor) {
      json.Field("role", tensor.role)
          .TextField("shape", tensor.shape)
          .TextField("data_type", tensor.data_type);
    });
  }
  AddProperties(json, "parameters", model, layer.properties);
  if (!layer.source) return;
  json.Field("origin", NameOf(layer.source->origin));
  json.Objects("nodes", layer.source->nodes, [&](const SourceNode& node) {
    json.Field("name", node.name).TextField("operator", node.op);
  });
}

void AddLayerIds(JsonWriter& json, std::string_view key, const Model& model,
                 const std::vector<LayerId>& layers) {
  json.List(key, layers, [&](LayerId layer) { return std::to_string(model.layers[layer].id); });
}

void AddNetworkIdentity(JsonWriter& json, const Network& network) {
  json.IdField("id", network.id)
      .TextField("name", network.name)
      .Field("stream", network.process.index);
  if (!network.inferences_are.empty()) json.Field("inferences_are", network.inferences_are);
}

}  // namespace inferlap
