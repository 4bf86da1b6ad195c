// The summary for programs: inferlap.summary/1.
#include "json_parts.hpp"
#include "summary/summary_writers.hpp"

namespace inferlap {
namespace {

void AddStatsObject(JsonWriter& json, std::string_view key, const Stats& stats) {
  AddStats(json.Key(key).BeginObject(), stats);
  json.EndObject();
}

void AddStreams(JsonWriter& json, const Model& model) {
  json.Key("streams").BeginArray();
  for (const Process& process : model.processes) {
    json.BeginObject().Field("pid", process.pid);
    json.TextField("process", process.name).TextField("runtime", process.runtime);
    json.Key("startup").BeginArray();
    for (const StartupPhase& phase : process.startup) {
      json.BeginObject().Field("name", phase.name).Field("duration_ns", phase.duration).EndObject();
    }
    json.EndArray().EndObject();
  }
  json.EndArray();
}

void AddNetworkSummary(JsonWriter& json, const Model& model, const NetworkSummary& network,
                       std::size_t top) {
  AddNetworkIdentity(json.BeginObject(), model.networks[network.network]);
  json.Field("warmup", network.warmup).Field("first_inference_ns", network.first);
  AddStatsObject(json, "inferences", network.inferences);
  if (network.kernels.count > 0) AddStatsObject(json, "kernels", network.kernels);
  json.Key("layers").BeginArray();
  for (const LayerSummary* layer : TopLayersInRunOrder(network, top)) {
    AddLayerIdentity(json.BeginObject(), model, model.layers[layer->layer]);
    AddStats(json.TextField("operator", model.layers[layer->layer].op), layer->wall);
    json.Field("share", layer->share).Field("first_ns", layer->first);
    if (!model.costs.empty()) AddStatsObject(json, "cost", layer->cost);
    if (layer->kernels.count > 0) AddStatsObject(json, "kernels", layer->kernels);
    json.EndObject();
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
    AddStats(json.BeginObject().TextField("name", group.name), group.cost);
    json.Field("layers", group.layers).Field("per_inference_ns", group.per_inference);
    json.Field("share", group.share).EndObject();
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
    json.Key("layers").BeginArray();
    for (const LayerId layer : finding.layers) json.Value(std::to_string(model.layers[layer].id));
    json.EndArray().Key("evidence").BeginObject();
    for (const Finding::Figure& figure : finding.evidence) json.Field(figure.name, figure.value);
    json.EndObject().EndObject();
  }
  json.EndArray();
}

}  // namespace

void WriteSummaryJson(const Model& model, const Summary& summary, const SummaryStyle& style,
                      std::ostream& out) {
  const std::size_t top = style.top.value_or(0);
  Buffer buffer(out);
  JsonWriter json(buffer, 5);
  json.BeginObject().Field("schema", "inferlap.summary/1");
  AddStreams(json, model);
  json.Key("networks").BeginArray();
  for (const NetworkSummary& network : summary.networks)
    AddNetworkSummary(json, model, network, top);
  json.EndArray();
  AddGroups(json, summary, top);
  AddCounters(json, model, summary);
  AddFindings(json, model, summary);
  AddDiagnostics(json, model);
  json.EndObject();
  (buffer << '\n').Flush();
}

}  // namespace inferlap
