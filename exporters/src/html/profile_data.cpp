// The page of one model: its statistics, findings and explanations.
#include <algorithm>

#include "html/html.hpp"
#include "html/page.hpp"
#include "html/timeline_data.hpp"
#include "inferlap/model/latency.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap {
namespace html {
namespace {

// A span takes six to eleven bytes, so a million keep the page below 15 MB. See docs/page.md.
constexpr ThinningLimits kTimelineLimits = {.inferences = 350'000, .spans = 1'100'000};
constexpr std::size_t kMaxExplained = 10'000;
constexpr std::size_t kLayersPerExplanation = 8;

void WriteStats(JsonWriter& json, std::string_view key, const Stats& stats) {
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

void WriteHistogram(JsonWriter& json, const Histogram& histogram) {
  json.Key("histogram").BeginObject().Field("low", histogram.low).Field("high", histogram.high);
  WriteValues(json, "bins", histogram.bins);
  json.Field("above", histogram.above).EndObject();
}

class ProfileWriter {
 public:
  ProfileWriter(const Model& model, const Summary& summary, JsonWriter& json)
      : model_(model), summary_(summary), json_(json), positions_(model.layers.size()) {
    for (const Network& network : model.networks) {
      for (std::uint32_t i = 0; i < network.layers.size(); ++i) positions_[network.layers[i]] = i;
    }
  }

  void Write() {
    json_.Field("kind", "profile").Field("name", model_.name);
    WriteObjects(json_, "processes", model_.processes, [&](const auto& row) { WriteProcess(row); });
    const Table<NetworkSpread, Network> spreads = MeasureSpread(model_, summary_);
    WriteObjects(json_, "networks", summary_.networks, [&](const NetworkSummary& network) {
      WriteNetwork(network, spreads[network.network]);
    });
    WriteGroups("backends", GroupBy::kBackend);
    WriteGroups("operators", GroupBy::kOperator);
    WriteGroups("kernels", GroupBy::kKernel);
    WriteObjects(json_, "counters", summary_.counters, [&](const auto& row) { WriteCounter(row); });
    WriteObjects(json_, "findings", summary_.findings, [&](const auto& row) { WriteFinding(row); });
    WriteObjects(json_, "diagnostics", model_.diagnostics, [&](const Diagnostic& diagnostic) {
      const ProblemInfo& info = InfoOf(diagnostic.problem);
      json_.Field("code", info.code)
          .Field("severity", NameOf(info.severity))
          .Field("message", Describe(diagnostic));
    });

    const Thinning thinning = Thin(model_, kTimelineLimits);
    WriteExplanations(thinning);
    json_.Key("timeline").BeginObject();
    WriteTimeline(json_, model_, thinning, positions_);
    json_.EndObject();
  }

 private:
  void WriteProcess(const Process& process) {
    json_.Field("name", process.name).Field("runtime", process.runtime);
    WriteObjects(json_, "startup", process.startup, [&](const StartupPhase& phase) {
      json_.Field("name", phase.name).Field("duration", phase.duration);
    });
    WriteObjects(json_, "fallbacks", process.fallbacks, [&](const Fallback& fallback) {
      json_.Field("op", fallback.op)
          .Field("backend", fallback.backend)
          .Field("reason", fallback.reason)
          .Field("count", fallback.count);
    });
  }

  void WriteNetwork(const NetworkSummary& summary, const NetworkSpread& spread) {
    const Network& network = model_.networks[summary.network];
    json_.Field("name", DisplayName(model_, network))
        .Field("startsArePlaced", network.starts_are_placed)
        .Field("warmup", summary.warmup)
        .Field("finished", summary.finished)
        .Field("first", summary.first);
    WriteStats(json_, "inferences", summary.inferences);
    WriteStats(json_, "kernels", summary.kernels);
    WriteHistogram(json_, spread.inferences);
    WriteValues(json_, "ranking", summary.ranking);
    WriteObjects(json_, "slowest", spread.slowest, [&](InferenceId id) {
      const Inference& inference = model_.inferences[id];
      json_.Field("number", inference.number).Field("duration", inference.span.duration);
    });
    WriteObjects(json_, "overheads", summary.overheads, [&](const OverheadSummary& overhead) {
      json_.Field("name", overhead.name).Field("waitsForGpu", overhead.waits_for_gpu);
      WriteStats(json_, "time", overhead.time);
    });
    WriteObjects(json_, "layers", summary.layers, [&](const LayerSummary& layer) {
      WriteLayer(model_.layers[layer.layer]);
      json_.Field("share", layer.share).Field("first", layer.first);
      WriteStats(json_, "cost", layer.cost);
      WriteStats(json_, "wall", layer.wall);
      WriteStats(json_, "kernels", layer.kernels);
      WriteHistogram(json_, spread.layers[positions_[layer.layer]]);
    });
  }

  void WriteLayer(const Layer& layer) {
    json_.Field("name", DisplayName(layer))
        .IdField("id", layer.id)
        .Field("backend", layer.backend)
        .Field("op", layer.op)
        .Field("onlyEnqueued", layer.backend == kGpuBackend);
    WriteLayerList("inputs", layer.inputs, layer.network);
    WriteObjects(json_, "tensors", layer.tensors, [&](const TensorDescription& tensor) {
      json_.Field("role", tensor.role).Field("shape", tensor.shape).Field("type", tensor.data_type);
    });
    WriteObjects(json_, "properties", layer.properties, [&](const Property& property) {
      json_.Field("key", model_.text[property.key]).Field("value", model_.text[property.value]);
    });
  }

  // A position means something only within one network, so layers of any other are left out.
  void WriteLayerList(std::string_view key, const std::vector<LayerId>& layers, NetworkId network) {
    json_.Key(key).BeginArray();
    for (const LayerId id : layers) {
      if (network && model_.layers[id].network == network) json_.Value(positions_[id]);
    }
    json_.EndArray();
  }

  void WriteGroups(std::string_view key, GroupBy by) {
    WriteObjects(json_, key, GroupCosts(model_, summary_, by), [&](const Group& group) {
      json_.Field("name", group.name)
          .Field("layers", group.layers)
          .Field("perInference", group.per_inference)
          .Field("share", group.share);
    });
  }

  void WriteCounter(const CounterSummary& summary) {
    const Counter& counter = model_.counters[summary.counter];
    json_.Field("track", summary.counter)
        .Field("name", counter.name)
        .Field("description", counter.description)
        .Field("unit", counter.unit)
        .Field("delta", counter.delta)
        .Field("samples", counter.samples.size())
        .Field("min", summary.min)
        .Field("mean", summary.mean)
        .Field("max", summary.max)
        .Field("last", summary.last)
        .Field("total", summary.total);
  }

  void WriteFinding(const Finding& finding) {
    json_.Field("code", finding.code)
        .Field("message", finding.message)
        .Field("advice", finding.advice)
        .Field("network", finding.network ? std::optional(finding.network.index) : std::nullopt);
    WriteLayerList("layers", finding.layers, finding.network);
  }

  void WriteExplanations(const Thinning& thinning) {
    std::vector<InferenceId> chosen;
    for (const InferenceId id : thinning.by_interest) {
      if (chosen.size() == kMaxExplained) break;
      if (model_.inferences[id].span.Finished()) chosen.push_back(id);
    }
    PackedNumbers packed;
    for (Explanation& explanation :
         ExplainInferences(model_, summary_, chosen, kLayersPerExplanation)) {
      const Inference& inference = model_.inferences[explanation.inference];
      std::erase_if(explanation.parts, [&](const Explanation::Part& part) {
        return model_.layers[part.layer].network != inference.network;
      });
      packed.Add(inference.network.index);
      packed.Add(inference.number);
      packed.Add(explanation.excess);
      packed.Add(explanation.rest);
      packed.Add(std::ssize(explanation.parts));
      for (const Explanation::Part& part : explanation.parts) {
        packed.Add(positions_[part.layer]);
        packed.Add(part.cost);
        packed.Add(part.added);
      }
    }
    json_.Field("explanations", packed.Text());
  }

  const Model& model_;
  const Summary& summary_;
  JsonWriter& json_;
  LayerPositions positions_;
};

}  // namespace
}  // namespace html

void WriteHtml(const Model& model, const ExportOptions& options, std::ostream& out) {
  const Summary summary = Summarize(model, {.warmup = options.warmup});
  html::WritePage([&](JsonWriter& json) { html::ProfileWriter(model, summary, json).Write(); },
                  out);
}

}  // namespace inferlap
