// The page of one model: its networks, findings and counters. Other files add the larger parts.
#include <filesystem>

#include "html/explanation_data.hpp"
#include "html/html.hpp"
#include "html/layer_data.hpp"

namespace inferlap {
namespace html {
namespace {

// A span takes six to eleven bytes, so a million keep the page below 15 MB. See docs/page.md.
constexpr ThinningLimits kTimelineLimits = {.inferences = 350'000, .spans = 1'100'000};

class ProfileWriter {
 public:
  ProfileWriter(const Model& model, const Summary& summary, JsonWriter& json)
      : model_(model), summary_(summary), json_(json), layers_(model, summary, json) {}

  void Write() {
    // Pages get shared, and a folder's name is nobody else's business.
    json_.Field("kind", "profile")
        .Field("name", std::filesystem::path(model_.name).filename().string())
        .Field("noOperatorsTip", model_.runtime->TipOn("no-operators"));
    json_.Objects("processes", model_.processes, [&](const auto& row) { WriteProcess(row); });
    const Table<NetworkSpread, Network> spreads = MeasureSpread(model_, summary_);
    json_.Objects("networks", summary_.networks, [&](const NetworkSummary& network) {
      WriteNetwork(network, spreads[network.network]);
    });
    json_.Objects("counters", summary_.counters, [&](const auto& row) { WriteCounter(row); });
    json_.Objects("findings", summary_.findings, [&](const auto& row) { WriteFinding(row); });
    json_.Objects("diagnostics", model_.diagnostics, [&](const Diagnostic& diagnostic) {
      const ProblemInfo& info = InfoOf(diagnostic.problem);
      json_.Field("code", info.code)
          .Field("severity", NameOf(info.severity))
          .Field("message", Describe(diagnostic));
    });

    const Thinning thinning = Thin(model_, kTimelineLimits);
    AddExplanations(json_, model_, summary_, thinning, layers_.Positions());
    json_.Key("timeline").BeginObject();
    WriteTimeline(json_, model_, thinning, layers_.Positions());
    json_.EndObject();
  }

 private:
  void WriteProcess(const Process& process) {
    json_.Field("runtime", process.runtime);
    json_.Objects("startup", process.startup, [&](const StartupPhase& phase) {
      json_.Field("name", phase.name).Field("duration", phase.duration);
    });
    json_.Objects("fallbacks", process.fallbacks, [&](const Fallback& fallback) {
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
    AddAverage(json_, network.average);
    json_.List("match", network.match ? Describe(*network.match) : std::vector<std::string>());
    json_.Objects("losses", network.losses, [&](const Loss& loss) {
      json_.Field("start", loss.span.start - origin_)
          .Field("duration", loss.span.duration)
          .Field("inferences", loss.inferences);
    });
    AddPageStats(json_, "inferences", summary.inferences);
    AddPageStats(json_, "kernels", summary.kernels);
    AddHistogram(json_, spread.inferences);
    json_.List("ranking", summary.ranking);
    json_.Objects("slowest", spread.slowest, [&](InferenceId id) {
      const Inference& inference = model_.inferences[id];
      json_.Field("number", inference.number).Field("duration", inference.span.duration);
    });
    json_.Objects("overheads", summary.overheads, [&](const OverheadSummary& overhead) {
      json_.Field("name", overhead.name).Field("waitsForGpu", overhead.waits_for_gpu);
      AddPageStats(json_, "time", overhead.time);
    });
    json_.Key("groups").BeginObject();
    WriteGroups("backends", backends_[summary.network], /*of_backends=*/true);
    WriteGroups("operators", operators_[summary.network]);
    WriteGroups("kernels", kernel_groups_[summary.network]);
    json_.EndObject();
    layers_.AddLayers(summary, spread);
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
    json_.Objects(key, groups, [&](const Group& group) {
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
    layers_.AddPositions("layers", finding.layers, finding.network);
  }

  const Model& model_;
  const Summary& summary_;
  JsonWriter& json_;
  LayerWriter layers_;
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
