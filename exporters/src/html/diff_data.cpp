// The page of a comparison.
#include "html/html.hpp"
#include "html/page.hpp"

namespace inferlap {
namespace html {
namespace {

void WriteSide(JsonWriter& json, std::string_view key, const Distribution& side) {
  json.Key(key);
  if (side.count == 0) {
    json.Null();
    return;
  }
  json.BeginObject().Field("count", side.count).Field("median", side.median).Field("p99", side.p99);
  WriteValues(json, "quantiles", side.quantiles);
  WriteValues(json, "runMedians", side.run_medians);
  json.EndObject();
}

void WriteDifference(JsonWriter& json, std::string_view key, const Difference& difference) {
  json.Key(key)
      .BeginObject()
      .Field("verdict", NameOf(difference.verdict))
      .Field("change", difference.change)
      .Field("corrected", difference.corrected)
      .Field("threshold", difference.threshold)
      .Field("detectable", difference.detectable)
      .Field("suspect", difference.suspect)
      .Field("fails", difference.fails);
  if (const auto& interval = difference.interval) {
    json.Key("interval").BeginArray().Value(interval->low).Value(interval->high).EndArray();
  }
  WriteSide(json, "before", difference.before);
  WriteSide(json, "after", difference.after);
  json.EndObject();
}

void WriteComparedNetwork(JsonWriter& json, const NetworkComparison& network) {
  json.Field("name", network.name).Field("layerDetectable", network.layer_detectable);
  WriteDifference(json, "inference", network.inference);
  WriteValues(json, "ranking", network.ranking);
  WriteObjects(json, "layers", network.layers, [&](const LayerComparison& layer) {
    json.Field("name", DisplayName(layer))
        .Field("op", layer.op)
        .Field("backendBefore", layer.backend_before)
        .Field("backendAfter", layer.backend_after)
        .Field("delta", layer.delta)
        .Field("moved", layer.moved)
        .Field("fellBack", layer.fell_back)
        .Field("ignored", layer.ignored);
    WriteValues(json, "inputs", layer.inputs);
    WriteDifference(json, "time", layer.time);
  });
}

void WriteComparison(JsonWriter& json, const Comparison& comparison) {
  json.Field("kind", "diff")
      .Field("verdict", NameOf(comparison.verdict))
      .Field("paired", comparison.paired)
      .Field("threshold", comparison.threshold);
  WriteValues(json, "baseRuns", comparison.base_runs);
  WriteValues(json, "newRuns", comparison.new_runs);
  WriteObjects(json, "networks", comparison.networks,
               [&](const NetworkComparison& network) { WriteComparedNetwork(json, network); });
  WriteObjects(json, "budgets", comparison.budgets, [&](const BudgetCheck& budget) {
    json.Field("network", budget.network)
        .Field("layer", budget.layer)
        .Field("statistic", NameOf(budget.statistic))
        .Field("limit", budget.limit)
        .Field("measured", budget.measured)
        .Field("verdict", NameOf(budget.verdict));
  });
  const auto write_message = [&](const GateMessage& message) {
    json.Field("code", message.code).Field("message", message.message);
  };
  WriteObjects(json, "failures", comparison.failures, write_message);
  WriteObjects(json, "obstacles", comparison.obstacles, write_message);
  WriteObjects(json, "notes", comparison.notes, write_message);
}

}  // namespace
}  // namespace html

void WriteDiffHtml(const Comparison& comparison, const DiffStyle& /*style*/, std::ostream& out) {
  html::WritePage([&](JsonWriter& json) { html::WriteComparison(json, comparison); }, out);
}

}  // namespace inferlap
