// The page of a comparison. Its words for verdicts and changes are those of the other formats.
#include <filesystem>

#include "diff/rows.hpp"
#include "diff/wording.hpp"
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
  json.BeginObject()
      .Field("count", side.count)
      .Field("median", side.median)
      .Field("p99", side.of_averages ? std::nullopt : std::optional(side.p99))
      .Field("ofAverages", side.of_averages);
  json.List("quantiles", side.quantiles);
  json.List("runMedians", side.run_medians);
  json.EndObject();
}

void WriteRow(JsonWriter& json, const diff::Row& row) {
  const Difference& time = *row.time;
  json.Field("name", row.name)
      .Field("verdict", NameOf(time.verdict))
      .Field("change", time.change)
      .Field("measuredChange", MeasuredChange(time))
      .Field("threshold", time.threshold)
      .Field("suspect", time.suspect)
      .Field("fails", time.fails);
  json.Key("words")
      .BeginObject()
      .Field("verdict", diff::VerdictWords(row))
      .Field("change", diff::ChangeWords(MeasuredChange(time)))
      .Field("estimate", diff::EstimateWords(time))
      .Field("interval", diff::IntervalWords(time))
      .Field("detectable", diff::ChangeWords(time.detectable))
      .Field("remark", diff::Remark(row))
      .EndObject();
  WriteSide(json, "before", time.before);
  WriteSide(json, "after", time.after);
}

void WriteComparedNetwork(JsonWriter& json, const NetworkComparison& network) {
  json.Field("name", network.name)
      .Field("layerDetectable", diff::ChangeWords(network.layer_detectable))
      .Field("estimateTitle", diff::EstimateTitle(network));
  json.Objects("inferences", diff::InferenceRows(network, true),
               [&](const diff::Row& row) { WriteRow(json, row); });
  json.List("explanations", diff::Explanations(network));
  json.List("ranking", network.ranking);
  json.List("shown", diff::LayersToShow(network, {}));
  std::vector<std::string> names;
  names.reserve(network.layers.size());
  for (const LayerComparison& layer : network.layers) names.push_back(DisplayName(layer));
  const ShortForms short_forms(names);
  json.Objects("layers", network.layers, [&](const LayerComparison& layer) {
    short_forms.Write(json, &layer - network.layers.data());
    json.Field("name", DisplayName(layer))
        .Field("op", layer.op)
        .Field("backendBefore", layer.backend_before)
        .Field("backendAfter", layer.backend_after)
        .Field("delta", layer.delta)
        .Field("share", layer.share)
        .Field("moved", layer.moved)
        .Field("fellBack", layer.fell_back)
        .Field("ignored", layer.ignored);
    json.List("inputs", layer.inputs);
    json.Objects("changes", layer.changes, [&](const LayerChange& change) {
      json.Field("what", change.what).Field("before", change.before).Field("after", change.after);
    });
    WriteRow(json.Key("time").BeginObject(), diff::RowOf(layer));
    json.EndObject();
  });
}

// A page gets passed around, and the folders on someone's machine are not its business.
Comparison WithoutFolders(Comparison comparison) {
  for (auto* runs : {&comparison.base_runs, &comparison.new_runs}) {
    for (std::string& run : *runs) {
      const std::string name = std::filesystem::path(run).filename();
      for (auto* messages : {&comparison.obstacles, &comparison.notes}) {
        for (GateMessage& message : *messages) {
          const std::size_t at = message.message.find(run);
          if (at != std::string::npos) message.message.replace(at, run.size(), name);
        }
      }
      run = name;
    }
  }
  return comparison;
}

void WriteComparison(JsonWriter& json, const Comparison& comparison) {
  json.Field("kind", "diff")
      .Field("verdict", NameOf(comparison.verdict))
      .Field("inputs", diff::DescribeInputs(comparison));
  json.List("baseRuns", comparison.base_runs);
  json.List("newRuns", comparison.new_runs);
  json.Objects("networks", comparison.networks,
               [&](const NetworkComparison& network) { WriteComparedNetwork(json, network); });
  json.Objects("budgets", comparison.budgets, [&](const BudgetCheck& budget) {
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
  json.Objects("failures", comparison.failures, write_message);
  json.Objects("obstacles", comparison.obstacles, write_message);
  json.Objects("notes", comparison.notes, write_message);
}

}  // namespace
}  // namespace html

void WriteDiffHtml(const Comparison& comparison, const DiffStyle& /*style*/, std::ostream& out) {
  html::WritePage(
      [&](JsonWriter& json) { html::WriteComparison(json, html::WithoutFolders(comparison)); },
      out);
}

}  // namespace inferlap
