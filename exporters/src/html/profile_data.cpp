// The page of one model: its statistics, findings and explanations.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <unordered_map>

#include "html/html.hpp"
#include "html/page.hpp"
#include "html/timeline_data.hpp"
#include "inferlap/model/latency.hpp"
#include "inferlap/model/modules.hpp"
#include "inferlap/model/summary.hpp"
#include "row_index.hpp"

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

void WriteAverage(JsonWriter& json, const std::optional<Average>& average) {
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

class ProfileWriter {
 public:
  ProfileWriter(const Model& model, const Summary& summary, JsonWriter& json)
      : model_(model),
        summary_(summary),
        json_(json),
        positions_(model.layers.size()),
        kernels_(model.layers, model.kernels, &Kernel::layer),
        kernel_times_(KernelTimes(model, summary)) {
    for (const Network& network : model.networks) {
      for (std::uint32_t i = 0; i < network.layers.size(); ++i) positions_[network.layers[i]] = i;
    }
  }

  void Write() {
    // Pages get shared, and a folder's name is nobody else's business.
    json_.Field("kind", "profile")
        .Field("name", std::filesystem::path(model_.name).filename().string())
        .Field("noOperatorsTip", model_.runtime->TipOn("no-operators"));
    WriteObjects(json_, "processes", model_.processes, [&](const auto& row) { WriteProcess(row); });
    const Table<NetworkSpread, Network> spreads = MeasureSpread(model_, summary_);
    WriteObjects(json_, "networks", summary_.networks, [&](const NetworkSummary& network) {
      WriteNetwork(network, spreads[network.network]);
    });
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
    json_.Field("runtime", process.runtime);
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
        .Field("first", summary.first)
        .Field("lacksLayers", network.lacks_layers)
        .Field("inferencesAre", network.inferences_are)
        .Field("averageIsSumOfLayers", network.average_is_sum_of_layers);
    WriteAverage(json_, network.average);
    WriteValues(json_, "match",
                network.match ? Describe(*network.match) : std::vector<std::string>());
    WriteObjects(json_, "losses", network.losses, [&](const Loss& loss) {
      json_.Field("start", loss.span.start - origin_)
          .Field("duration", loss.span.duration)
          .Field("inferences", loss.inferences);
    });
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
    json_.Key("groups").BeginObject();
    WriteGroups("backends", backends_[summary.network], /*of_backends=*/true);
    WriteGroups("operators", operators_[summary.network]);
    WriteGroups("kernels", kernel_groups_[summary.network]);
    json_.EndObject();

    const std::vector<std::string> names = DistinctNames(model_, network);
    const ShortForms short_forms(names);
    WriteObjects(json_, "layers", summary.layers, [&](const LayerSummary& layer) {
      const std::uint32_t position = positions_[layer.layer];
      json_.Field("name", names[position]);
      short_forms.Write(json_, position);
      WriteLayer(model_.layers[layer.layer]);
      WriteTimes(layer);
      WriteWork(layer);
      WriteHistogram(json_, spread.layers[position]);
    });
  }

  void WriteTimes(const LayerSummary& layer) {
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
    WriteStats(json_, "time", layer.time);
    WriteObjects(json_, "kernels", kernels_[layer.layer], [&](std::uint32_t position) {
      const Kernel& kernel = model_.kernels[position];
      json_.Field("name", DisplayName(kernel)).Field("perInference", kernel_times_[position]);
      kernel_forms_.Write(json_, position);
    });
  }

  void WriteWork(const LayerSummary& layer) {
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

  void WriteSource(const LayerSource& source) {
    json_.Key("source").BeginObject().Field("origin", NameOf(source.origin));
    WriteObjects(json_, "nodes", source.nodes, [&](const SourceNode& node) {
      json_.Field("name", node.name).Field("op", node.op);
    });
    json_.EndObject();
  }

  void WriteLayer(const Layer& layer) {
    json_.IdField("id", layer.id)
        .Field("backend", model_.runtime->ShortBackend(layer.backend))
        .Field("op", layer.op)
        .Field("module", modules_[model_.layers.IdOf(layer)]);
    if (layer.parent) json_.Field("parent", positions_[layer.parent]);
    if (model_.FactsOf(layer).added) json_.Field("added", true);
    if (layer.source) WriteSource(*layer.source);
    WriteAverage(json_, layer.average);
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

  void WriteGroups(std::string_view key, const std::vector<Group>& groups,
                   bool of_backends = false) {
    std::vector<std::string> names;
    names.reserve(groups.size());
    for (const Group& group : groups) {
      names.emplace_back(of_backends                ? model_.runtime->ShortBackend(group.name)
                         : group.short_name.empty() ? group.name
                                                    : group.short_name);
    }
    const ShortForms short_forms(names);
    WriteObjects(json_, key, groups, [&](const Group& group) {
      short_forms.Write(json_, &group - groups.data());
      json_.Field("name", names[&group - groups.data()])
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
    std::vector<std::string_view> shapes;
    std::unordered_map<std::uint32_t, std::int64_t> shape_numbers;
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
      packed.Add(explanation.between);
      packed.Add(explanation.between_added);
      const auto [shape, is_new] =
          shape_numbers.try_emplace(inference.input_shapes.index, std::ssize(shapes));
      if (is_new) shapes.push_back(model_.text[inference.input_shapes]);
      packed.Add(shape->second);
      packed.Add(std::ssize(explanation.parts));
      for (const Explanation::Part& part : explanation.parts) {
        packed.Add(positions_[part.layer]);
        packed.Add(part.cost);
        packed.Add(part.added);
      }
    }
    json_.Field("explanations", packed.Text());
    WriteValues(json_, "inputShapes", shapes);
  }

  const Model& model_;
  const Summary& summary_;
  JsonWriter& json_;
  LayerPositions positions_;
  RowIndex<Layer> kernels_;
  Table<std::optional<double>, Kernel> kernel_times_;
  Table<std::string, Layer> modules_ = ModulePaths(model_);
  ShortForms kernel_forms_{KernelNames(model_)};
  Table<std::vector<Group>, Network> backends_ =
      GroupCostsByNetwork(model_, summary_, GroupBy::kBackend);
  Table<std::vector<Group>, Network> operators_ =
      GroupCostsByNetwork(model_, summary_, GroupBy::kOperator);
  Table<std::vector<Group>, Network> kernel_groups_ =
      GroupCostsByNetwork(model_, summary_, GroupBy::kKernel);
  Nanos origin_ = model_.Origin();
};

}  // namespace
}  // namespace html

void WriteHtml(const Model& model, const ExportOptions& options, std::ostream& out) {
  const Summary summary = Summarize(model, {.warmup = options.warmup});
  html::WritePage([&](JsonWriter& json) { html::ProfileWriter(model, summary, json).Write(); },
                  out);
}

}  // namespace inferlap
