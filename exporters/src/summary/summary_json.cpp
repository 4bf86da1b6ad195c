// The summary for programs: inferlap.summary/1.
#include <array>

#include "json_parts.hpp"
#include "row_index.hpp"
#include "summary/summary_writers.hpp"

namespace inferlap {
namespace {

void AddStatsObject(JsonWriter& json, std::string_view key, const Stats& stats) {
  AddStats(json.Key(key).BeginObject(), stats);
  json.EndObject();
}

void AddStreams(JsonWriter& json, const Model& model) {
  json.Objects("streams", model.processes, [&](const Process& process) {
    json.Field("pid", process.pid);
    json.TextField("process", process.name).TextField("runtime", process.runtime);
    json.Objects("startup", process.startup, [&](const StartupPhase& phase) {
      json.Field("name", phase.name).Field("duration_ns", phase.duration);
    });
  });
}

void AddWork(JsonWriter& json, const Model& model, const LayerSummary& row) {
  const Layer& layer = model.layers[row.layer];
  json.Field("macs", row.macs).Field("bytes", row.bytes);
  if (row.macs_per_second) json.Field("macs_per_second", row.macs_per_second);
  if (row.bytes_per_second) json.Field("bytes_per_second", row.bytes_per_second);
  if (layer.inputs.empty()) return;
  AddLayerIds(json, "inputs", model, layer.inputs);
}

void AddWork(JsonWriter& json, const Model& model, const NetworkSummary& network) {
  const bool is_known = network.macs > 0 && network.layers_of_unknown_macs == 0;
  json.Field("macs", is_known ? std::optional(WholeMacs(network)) : std::nullopt);
  const std::optional<ModelMatch>& match = model.networks[network.network].match;
  if (!match) return;
  json.Key("model").BeginObject().Field("file", match->file);
  json.Field("layers_matched_by_name", match->by_name)
      .Field("layers_matched_by_order", match->by_order);
  json.Field("layers_added", match->added).Field("layers_not_found", match->unknown);
  json.Field("nodes", match->nodes).Field("nodes_in_layers", match->nodes_in_layers).EndObject();
}

// Each layer's kernels, with their times.
struct KernelLists {
  RowIndex<Layer> of_layer;
  Table<std::optional<double>, Kernel> times;
};

void AddLayerSummary(JsonWriter& json, const Model& model, const LayerSummary& row,
                     const KernelLists& kernels) {
  static constexpr std::array kMeanings{"work", "device-work", "queueing", "waiting"};
  const Layer& layer = model.layers[row.layer];
  AddLayerIdentity(json.BeginObject(), model, layer);
  layer.average ? AddStats(json, *layer.average) : AddStats(json, row.wall);
  json.Field("per_inference_ns", row.per_inference).Field("self_ns", row.self);
  json.Field("calls_per_inference", row.calls);
  json.Field("time_is", kMeanings.at(static_cast<std::size_t>(row.meaning)));
  json.Field("share", row.share).Field("first_ns", row.first);
  AddWork(json, model, row);
  if (!model.costs.empty()) AddStatsObject(json, "cost", row.cost);
  if (row.kernels.count > 0) AddStatsObject(json, "kernels", row.kernels);
  if (!kernels.of_layer[row.layer].empty()) {
    json.Objects("kernel_times", kernels.of_layer[row.layer], [&](std::uint32_t kernel) {
      json.Field("name", model.kernels[kernel].name)
          .Field("per_inference_ns", kernels.times[kernel]);
    });
  }
  json.EndObject();
}

void AddNetworkSummary(JsonWriter& json, const Model& model, const NetworkSummary& network,
                       const KernelLists& kernels, const SummaryStyle& style) {
  const Network& source = model.networks[network.network];
  AddNetworkIdentity(json.BeginObject(), source);
  json.Field("warmup", network.warmup).Field("first_inference_ns", network.first);
  json.Key("inferences").BeginObject();
  const bool by_average = source.average && source.inferences.empty();
  by_average ? AddStats(json, *source.average) : AddStats(json, network.inferences);
  json.EndObject();
  if (by_average) json.Field("inferences_are_sum_of_layers", source.average_is_sum_of_layers);
  if (network.kernels.count > 0) AddStatsObject(json, "kernels", network.kernels);
  AddWork(json, model, network);
  json.Key("layers").BeginArray();
  for (const LayerSummary* layer : TopLayersInRunOrder(network, style)) {
    AddLayerSummary(json, model, *layer, kernels);
  }
  json.EndArray().Key("overheads").BeginArray();
  for (const OverheadSummary& overhead : network.overheads) {
    json.BeginObject().Field("name", overhead.name).Field("waits_for_gpu", overhead.waits_for_gpu);
    AddStats(json, overhead.time);
    json.EndObject();
  }
  json.EndArray().EndObject();
}

void AddGroups(JsonWriter& json, const Summary& summary, std::size_t top) {
  json.Field("by", NameOf(summary.by)).Key("groups").BeginArray();
  for (const Group& group :
       std::span(summary.groups).first(RowsShown(summary.groups.size(), top))) {
    json.BeginObject().TextField("name", group.name);
    group.is_of_averages ? AddStats(json, {}, group.total_of_averages) : AddStats(json, group.cost);
    json.Field("layers", group.layers).Field("per_inference_ns", group.per_inference);
    json.Field("share", group.share).EndObject();
  }
  json.EndArray();
}

void AddModules(JsonWriter& json, const Summary& summary) {
  if (summary.by != GroupBy::kModule) return;
  json.Field("depth", summary.depth).Key("modules").BeginArray();
  for (const Module& module : summary.modules) {
    json.BeginObject().TextField("path", module.path).Field("depth", module.depth + 1);
    json.Field("layers", module.layers).Field("per_inference_ns", module.per_inference);
    json.Field("share", module.share).EndObject();
  }
  json.EndArray();
}

void AddCounters(JsonWriter& json, const Model& model, const Summary& summary) {
  json.Key("counters").BeginArray();
  for (const CounterSummary& values : summary.counters) {
    const Counter& counter = model.counters[values.counter];
    json.BeginObject()
        .Field("name", counter.name)
        .TextField("unit", counter.unit)
        .Field("samples", counter.samples.size())
        .Field("uid", counter.uid)
        .Field("stream", counter.process.index)
        .Field("multiplier", counter.multiplier)
        .Field("min", values.min)
        .Field("mean", values.mean)
        .Field("max", values.max)
        .Field("last", values.last)
        .Field("total", values.total)
        .EndObject();
  }
  json.EndArray();
}

void AddFindings(JsonWriter& json, const Model& model, const Summary& summary) {
  json.Key("findings").BeginArray();
  for (const Finding& finding : summary.findings) {
    json.BeginObject().Field("code", finding.code).Field("message", finding.message);
    json.Field("advice", finding.advice);
    json.IdField("network", finding.network ? std::optional(model.networks[finding.network].id)
                                            : std::nullopt);
    AddLayerIds(json, "layers", model, finding.layers);
    json.Key("evidence").BeginObject();
    for (const Finding::Figure& figure : finding.evidence) json.Field(figure.name, figure.value);
    json.EndObject().EndObject();
  }
  json.EndArray();
}

}  // namespace

void WriteSummaryJson(const Model& model, const Summary& summary, const SummaryStyle& style,
                      std::ostream& out) {
  const std::size_t top = style.top.value_or(0);
  WriteJsonDocument(out, "inferlap.summary/1", 5, [&](JsonWriter& json) {
    json.Field("runs", model.runs);
    AddStreams(json, model);
    json.Key("networks").BeginArray();
    const KernelLists kernels{{model.layers, model.kernels, &Kernel::layer},
                              KernelTimes(model, summary)};
    for (const NetworkSummary& network : summary.networks) {
      AddNetworkSummary(json, model, network, kernels, style);
    }
    json.EndArray();
    AddGroups(json, summary, top);
    AddModules(json, summary);
    AddCounters(json, model, summary);
    AddFindings(json, model, summary);
    AddDiagnostics(json, model);
  });
}

}  // namespace inferlap
