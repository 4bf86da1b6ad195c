#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "import/armnn/armnn.hpp"
#include "import/armnn/join/inference_match.hpp"
#include "import/armnn/join/layer_match.hpp"
#include "import/armnn/report/gpu_costs.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/units.hpp"
#include "support/sorting.hpp"

namespace inferlap {
namespace join {
namespace {

struct NetworkMatch {
  NetworkId captured;
  LayerMatch layers;
  std::vector<InferencePair> inferences;
};

class Joiner {
 public:
  Joiner(Model& capture, const Model& report)
      : capture_(capture),
        report_(report),
        taken_(capture.networks.size()),
        kernels_(report.kernels.size()) {
    for (const Workload& workload : report.workloads) {
      if (!workload.id_is_made_up) guids_.emplace(workload.layer.index, workload.id);
    }
  }

  void Run() {
    std::size_t joined = 0;
    for (const Network& network : report_.networks) {
      if (const std::optional<NetworkMatch> match = FindNetwork(network)) {
        AddNetwork(network, *match);
        ++joined;
      } else {
        NoteGap(fmt::format("its network {} is not in the capture", network.id));
      }
    }
    if (joined == 0) {
      throw Error(fmt::format("{} is not a report of the process that {} recorded: {}",
                              report_.name, capture_.name, refusal_));
    }
    StableSort(capture_.kernel_runs,
               [](const auto& a, const auto& b) { return a.execution < b.execution; });
    StableSort(capture_.overheads, [](const Overhead& a, const Overhead& b) {
      return std::tie(a.inference, a.span.start) < std::tie(b.inference, b.span.start);
    });
    report::SetGpuCosts(capture_);
    // The offsets of the report's diagnostics would be taken for places in the capture.
    for (const Diagnostic& diagnostic : report_.diagnostics) {
      capture_.Note({diagnostic.problem, diagnostic.count, std::nullopt,
                     fmt::format("in {}, {}", ReportFile(), diagnostic.detail)});
    }
  }

 private:
  // Diagnostics travel in pages and exports, which must hold no names of folders.
  [[nodiscard]] std::string ReportFile() const {
    return std::filesystem::path(report_.name).filename();
  }

  void NoteGap(const std::string& what) {
    capture_.Note({Problem::kPartialJoin, 1, std::nullopt, ReportFile() + ": " + what});
  }

  std::optional<NetworkMatch> FindNetwork(const Network& network) {
    const NetworkInModel reported{report_, network};
    std::optional<NetworkMatch> best;
    for (const Network& candidate : capture_.networks) {
      const NetworkInModel captured{capture_, candidate};
      NetworkMatch match{.captured = capture_.networks.IdOf(candidate)};
      if (taken_[match.captured.index]) continue;
      match.layers = FindCapturedLayers(captured, reported, guids_);
      if (!match.layers.refusal.empty()) {
        if (!layers_agreed_) refusal_ = match.layers.refusal;
        continue;
      }
      if (network.inferences.empty()) return match;
      match.inferences = MatchInferences(captured, reported, match.layers);
      layers_agreed_ = true;
      refusal_ = "their times disagree, so they are of different runs";
      if (match.inferences.size() > (best ? best->inferences.size() : 0)) best = std::move(match);
    }
    return best;
  }

  void AddNetwork(const Network& network, const NetworkMatch& match) {
    taken_[match.captured.index] = true;
    const Network& captured = capture_.networks[match.captured];
    AddProcess(report_.processes[network.process], capture_.processes[captured.process]);
    for (const LayerId layer : network.layers) {
      const auto found = match.layers.layers.find(layer.index);
      if (found != match.layers.layers.end()) {
        AddLayer(report_.layers[layer], capture_.layers[found->second]);
      }
    }
    if (const std::size_t left = network.layers.size() - match.layers.layers.size()) {
      NoteGap(FormatCount(left, "workload") + " could not be given to a layer");
    }
    if (network.lacks_layers) {
      NoteGap(fmt::format("it has events for {} of the capture's {}", match.layers.layers.size(),
                          FormatCount(captured.layers.size(), "layer")));
    }
    if (!network.inferences.empty() && match.inferences.size() < captured.inferences.size()) {
      NoteGap(fmt::format("it covers {} of the capture's {}", match.inferences.size(),
                          FormatCount(captured.inferences.size(), "inference")));
    }
    if (report_.kernel_runs.empty() && report_.overheads.empty()) return;
    kernels_end_ = -kMaxTime;
    for (const InferencePair& pair : match.inferences) {
      const auto executions = MatchExecutions(capture_, report_, match.layers, pair);
      for (const ExecutionPair& execution : executions) AddKernelRuns(execution);
      AddWaits(pair, executions);
    }
  }

  static void AddProcess(const Process& reported, Process& captured) {
    if (captured.runtime.empty()) captured.runtime = reported.runtime;
    captured.startup = reported.startup;
    captured.fallbacks = reported.fallbacks;
  }

  void AddLayer(const Layer& reported, Layer& captured) {
    if (captured.name_is_placeholder) {
      captured.name = reported.name;
      captured.name_is_generated = reported.name_is_generated;
      captured.name_is_placeholder = false;
    }
    captured.op = reported.op;
    captured.tensors = reported.tensors;
    if (captured.backend.empty()) captured.backend = reported.backend;
    for (const auto& [key, value] : reported.properties) {
      captured.properties.push_back({CopyText(key), CopyText(value)});
    }
  }

  void AddKernelRuns(const ExecutionPair& pair) {
    const Execution& execution = capture_.executions[pair.captured];
    auto run = std::partition_point(
        report_.kernel_runs.begin(), report_.kernel_runs.end(),
        [&](const KernelRun& candidate) { return candidate.execution < pair.reported; });
    for (; run != report_.kernel_runs.end() && run->execution == pair.reported; ++run) {
      KernelId& kernel = kernels_[run->kernel];
      if (!kernel) {
        kernel = capture_.kernels.Add(report_.kernels[run->kernel]);
        capture_.kernels[kernel].layer = execution.layer;
      }
      const Nanos start = std::max(kernels_end_, execution.span.start);
      capture_.kernel_runs.push_back({kernel, pair.captured, {start, run->span.duration}});
      kernels_end_ = std::min(start + run->span.duration, kMaxTime);
    }
  }

  // A wait keeps its place in its execution. Other overheads have none on the capture's clock.
  void AddWaits(const InferencePair& pair, const std::vector<ExecutionPair>& executions) {
    auto wait = std::partition_point(
        report_.overheads.begin(), report_.overheads.end(),
        [&](const Overhead& candidate) { return candidate.inference < pair.reported; });
    for (; wait != report_.overheads.end() && wait->inference == pair.reported; ++wait) {
      const auto owner = std::partition_point(
          executions.begin(), executions.end(),
          [&](const ExecutionPair& candidate) { return candidate.reported < wait->execution; });
      if (owner == executions.end() || owner->reported != wait->execution) continue;
      const Span& around = capture_.executions[owner->captured].span;
      const Nanos duration = std::min(wait->span.duration, around.duration);
      const Nanos delay = wait->span.start - report_.executions[wait->execution].span.start;
      const Span span{around.start + std::min(delay, around.duration - duration), duration};
      capture_.overheads.push_back(
          {CopyText(wait->name), pair.captured, owner->captured, span, wait->waits_for_gpu});
    }
  }

  TextId CopyText(TextId text) { return capture_.text.Intern(report_.text[text]); }

  Model& capture_;
  const Model& report_;
  std::unordered_map<std::uint32_t, Guid> guids_;
  std::vector<bool> taken_;          // By network of the capture.
  Table<KernelId, Kernel> kernels_;  // For each kernel of the report, its copy.
  Nanos kernels_end_ = 0;
  std::string refusal_ = "the capture holds no network";
  bool layers_agreed_ = false;
};

}  // namespace
}  // namespace join

Model armnn::Join(Model capture, const Model& report) {
  if (capture.census.format == kReportFormat) {
    throw Error(fmt::format(
        "{} is a profiler report itself; a report can be joined only to a capture", capture.name));
  }
  if (report.census.format == kCaptureFormat) {
    throw Error(fmt::format("{} is a capture, where a profiler report was expected", report.name));
  }
  if (report.layers.empty()) {
    throw Error(
        fmt::format("{} names no workloads, so it has nothing to add to a capture", report.name));
  }
  join::Joiner(capture, report).Run();
  return capture;
}

}  // namespace inferlap
