#include "html/layer_data.hpp"

#include <fmt/format.h>

#include <array>
#include <unordered_map>

#include "inferlap/model/modules.hpp"

namespace inferlap::html {
namespace {

std::optional<double> MedianOf(const Stats& stats) {
  return stats.count > 0 ? std::optional(stats.median) : std::nullopt;
}

// The second layer that is called "relu" becomes "relu #2".
std::vector<std::string> DistinctNames(const Model& model, const Network& network) {
  std::unordered_map<std::string, std::size_t> uses;
  std::vector<std::string> names;
  for (const LayerId id : network.layers) {
    const std::string name = DisplayName(model.layers[id]);
    const std::size_t use = ++uses[name];
    names.push_back(use == 1 ? name : fmt::format("{} #{}", name, use));
  }
  return names;
}

std::vector<std::string> KernelNames(const Model& model) {
  std::vector<std::string> names;
  for (const Kernel& kernel : model.kernels) names.push_back(DisplayName(kernel));
  return names;
}

}  // namespace

void AddPageStats(JsonWriter& json, std::string_view key, const Stats& stats) {
  json.Key(key);
  if (stats.count == 0) {
    json.Null();
    return;
  }
  json.BeginObject()
      .Field("count", stats.count)
      .Field("total", stats.total)
      .Field("min", stats.min)
      .Field("median", stats.median)
      .Field("mean", stats.mean)
      .Field("p90", stats.p90)
      .Field("p99", stats.p99)
      .Field("max", stats.max)
      .Field("stddev", stats.count > 1 ? std::optional(stats.stddev) : std::nullopt)
      .EndObject();
}

void AddHistogram(JsonWriter& json, const Histogram& histogram) {
  json.Key("histogram").BeginObject().Field("low", histogram.low).Field("high", histogram.high);
  json.List("bins", histogram.bins);
  json.Field("above", histogram.above).EndObject();
}

void AddAverage(JsonWriter& json, const std::optional<Average>& average) {
  if (!average) return;
  json.Key("average")
      .BeginObject()
      .Field("perInference", average->per_inference)
      .Field("count", average->count)
      .Field("mean", average->mean)
      .Field("min", average->min)
      .Field("median", average->median)
      .Field("p90", average->p90)
      .Field("p99", average->p99)
      .Field("max", average->max)
      .Field("stddev", average->stddev)
      .EndObject();
}

LayerWriter::LayerWriter(const Model& model, const Summary& summary, JsonWriter& json)
    : model_(model),
      json_(json),
      positions_(model.layers.size()),
      kernels_(model.layers, model.kernels, &Kernel::layer),
      kernel_times_(KernelTimes(model, summary)),
      modules_(ModulePaths(model)),
      kernel_forms_(KernelNames(model)) {
  for (const Network& network : model.networks) {
    for (std::uint32_t i = 0; i < network.layers.size(); ++i) positions_[network.layers[i]] = i;
  }
}

void LayerWriter::AddLayers(const NetworkSummary& network, const NetworkSpread& spread) {
  const std::vector<std::string> names = DistinctNames(model_, model_.networks[network.network]);
  const ShortForms short_forms(names);
  json_.Objects("layers", network.layers, [&](const LayerSummary& layer) {
    const std::uint32_t position = positions_[layer.layer];
    json_.Field("name", names[position]);
    short_forms.Write(json_, position);
    AddDescription(model_.layers[layer.layer]);
    AddTimes(layer);
    AddWork(layer);
    AddHistogram(json_, spread.layers[position]);
  });
}

void LayerWriter::AddTimes(const LayerSummary& layer) {
  constexpr std::array kMeanings{"work", "deviceWork", "queueing", "waiting"};
  json_.Field("perInference", layer.per_inference)
      .Field("isMean", layer.is_mean)
      .Field("meaning", kMeanings.at(static_cast<std::size_t>(layer.meaning)))
      .Field("share", layer.share)
      .Field("first", layer.first)
      .Field("executions", layer.executions)
      .Field("calls", layer.calls)
      .Field("call", MedianOf(layer.cost))
      .Field("wall", MedianOf(layer.wall));
  AddPageStats(json_, "time", layer.time);
  json_.Objects("kernels", kernels_[layer.layer], [&](std::uint32_t position) {
    const Kernel& kernel = model_.kernels[position];
    json_.Field("name", DisplayName(kernel)).Field("perInference", kernel_times_[position]);
    kernel_forms_.Write(json_, position);
  });
}

void LayerWriter::AddWork(const LayerSummary& layer) {
  const Work work = WorkOf(model_, model_.layers[layer.layer]);
  if (!work.multiplies && !layer.bytes) return;
  json_.Key("work").BeginObject().Field("multiplies", work.multiplies);
  if (work.product) json_.Field("kind", NameOf(work.product->kind));
  json_.Field("layout", work.layout)
      .Field("macs", layer.macs)
      .Field("bytes", layer.bytes)
      .Field("macsPerSecond", layer.macs_per_second)
      .Field("bytesPerSecond", layer.bytes_per_second)
      .EndObject();
}

void LayerWriter::AddSource(const LayerSource& source) {
  json_.Key("source").BeginObject().Field("origin", NameOf(source.origin));
  json_.Objects("nodes", source.nodes, [&](const SourceNode& node) {
    json_.Field("name", node.name).Field("op", node.op);
  });
  json_.EndObject();
}

void LayerWriter::AddDescription(const Layer& layer) {
  json_.IdField("id", layer.id)
      .Field("backend", model_.runtime->ShortBackend(layer.backend))
      .Field("op", layer.op)
      .Field("module", modules_[model_.layers.IdOf(layer)]);
  if (layer.parent) json_.Field("parent", positions_[layer.parent]);
  if (model_.FactsOf(layer).added) json_.Field("added", true);
  if (layer.source) AddSource(*layer.source);
  AddAverage(json_, layer.average);
  AddPositions("inputs", layer.inputs, layer.network);
  json_.Objects("tensors", layer.tensors, [&](const TensorDescription& tensor) {
    json_.Field("role", tensor.role).Field("shape", tensor.shape).Field("type", tensor.data_type);
  });
  json_.Objects("properties", layer.properties, [&](const Property& property) {
    json_.Field("key", model_.text[property.key]).Field("value", model_.text[property.value]);
  });
}

void LayerWriter::AddPositions(std::string_view key, const std::vector<LayerId>& layers,
                               NetworkId network) {
  json_.Key(key).BeginArray();
  for (const LayerId id : layers) {
    if (network && model_.layers[id].network == network) json_.Value(positions_[id]);
  }
  json_.EndArray();
}

}  // namespace inferlap::html
