// A comparison for scripts: see docs/schemas/diff-1.json.
#include "diff/writers.hpp"
#include "text/json_writer.hpp"

namespace inferlap::diff {
namespace {

void AddMessageList(JsonWriter& json, std::string_view key,
                    const std::vector<GateMessage>& messages) {
  json.Objects(key, messages, [&](const GateMessage& message) {
    json.Field("code", message.code).Field("message", message.message);
  });
}

void AddSide(JsonWriter& json, std::string_view key, const Distribution& side) {
  json.Key(key);
  if (side.count == 0) {
    json.Null();
    return;
  }
  json.BeginObject().Field("count", side.count);
  json.Field("median_ns", side.median)
      .Field("p99_ns", side.of_averages ? std::nullopt : std::optional(side.p99));
  json.List("run_medians_ns", side.run_medians);
  json.Field("of_averages", side.of_averages).EndObject();
}

std::string_view BasisOf(const Difference& time) {
  if (!time.change) return "";
  if (time.corrected) return "corrected";
  if (time.of_slow_times) return "slow_times";
  return time.of_fastest ? "fastest" : "median";
}

void AddDifference(JsonWriter& json, const Difference& time) {
  json.Field("verdict", NameOf(time.verdict)).Field("change", time.change).Key("interval");
  if (time.interval) {
    json.BeginArray().Value(time.interval->low).Value(time.interval->high).EndArray();
  } else {
    json.Null();
  }
  json.TextField("basis", BasisOf(time));
  json.Field("threshold", time.threshold).Field("detectable", time.detectable);
  json.Field("suspect", time.suspect).Field("fails", time.fails);
  AddSide(json, "base", time.before);
  AddSide(json, "new", time.after);
  json.Field("measured_change", MeasuredChange(time));
}

void AddOptional(JsonWriter& json, std::string_view key, const std::optional<Difference>& time) {
  if (time) {
    AddDifference(json.Key(key).BeginObject(), *time);
    json.EndObject();
  } else {
    json.Key(key).Null();
  }
}

void AddNetworkObject(JsonWriter& json, const NetworkComparison& network) {
  json.BeginObject().Field("name", network.name).Key("inference").BeginObject();
  AddDifference(json, network.inference);
  json.EndObject().Field("layer_detectable", network.layer_detectable);
  json.Objects("more_runs", network.more_runs, [&](const PowerStep& step) {
    json.Field("runs", step.runs).Field("layer", step.layer).Field("inference", step.inference);
  });
  AddOptional(json, "tail", network.tail);
  json.Field("tail_percentile",
             network.tail ? std::optional(network.tail_percentile) : std::nullopt);
  AddOptional(json, "first_inference", network.first_inference);
  json.Field("added_work", network.added_work);
  json.EndObject();
}

void AddLayer(JsonWriter& json, const LayerComparison& layer, std::size_t network,
              std::size_t position) {
  json.BeginObject().Field("name", layer.name);
  AddDifference(json, layer.time);
  json.Field("delta_ns", layer.delta).Field("share", layer.share);
  json.Field("network", network).Field("position", position).Field("occurrence", layer.occurrence);
  json.TextField("operator", layer.op);
  json.TextField("base_backend", layer.backend_before);
  json.TextField("new_backend", layer.backend_after);
  json.Field("moved", layer.moved).Field("fallback", layer.fell_back);
  json.Field("ignored", layer.ignored).Field("wrong_backend", layer.on_wrong_backend);
  json.Objects("other_changes", layer.changes, [&](const LayerChange& change) {
    json.Field("what", change.what).Field("base", change.before).Field("new", change.after);
  });
  json.EndObject();
}

void AddBudget(JsonWriter& json, const Comparison& comparison, const BudgetCheck& check) {
  const NetworkComparison& network = comparison.networks[check.network];
  json.BeginObject().Field("network", check.network);
  json.TextField("layer", check.layer ? network.layers[*check.layer].name : "");
  json.Field("position", check.layer).Field("statistic", NameOf(check.statistic));
  json.Field("limit_ns", check.limit).Field("measured_ns", check.measured);
  json.Field("verdict", NameOf(check.verdict)).EndObject();
}

}  // namespace

void WriteJson(const Comparison& comparison, const DiffStyle& /*style*/, std::ostream& out) {
  WriteJsonDocument(out, "inferlap.diff/1", 2, [&](JsonWriter& json) {
    json.Field("verdict", NameOf(comparison.verdict));
    AddMessageList(json, "failures", comparison.failures);
    AddMessageList(json, "obstacles", comparison.obstacles);
    AddMessageList(json, "notes", comparison.notes);
    json.List("base_runs", comparison.base_runs);
    json.List("new_runs", comparison.new_runs);
    json.Field("paired", comparison.paired).Field("threshold", comparison.threshold);

    json.Key("networks").BeginArray();
    for (const NetworkComparison& network : comparison.networks) AddNetworkObject(json, network);
    json.EndArray().Key("layers").BeginArray();
    for (std::size_t n = 0; n < comparison.networks.size(); ++n) {
      const NetworkComparison& network = comparison.networks[n];
      for (const std::size_t i : network.ranking) AddLayer(json, network.layers[i], n, i);
    }
    json.EndArray().Key("budgets").BeginArray();
    for (const BudgetCheck& check : comparison.budgets) AddBudget(json, comparison, check);
    json.EndArray();
  });
}

}  // namespace inferlap::diff
