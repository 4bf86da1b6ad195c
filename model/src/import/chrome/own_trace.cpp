// Reads inferlap's own Chrome trace back, so that one that was passed around can still be compared.
#include <array>
#include <map>
#include <unordered_map>

#include "import/chrome/any_trace.hpp"
#include "import/chrome/kernel_names.hpp"
#include "import/chrome/trace_importer.hpp"
#include "import/name_parts.hpp"

namespace inferlap::chrome {
namespace {

class OwnTraceImporter final : public TraceImporter {
 public:
  OwnTraceImporter(const Input& input, const LoadOptions& options)
      : TraceImporter(DefaultRuntime(), kKeys, input, options), model_(builder_.Unfinished()) {
    model_.processes.front().runtime.clear();
  }

  Model Finish() override {
    SortSlices(slices_);
    for (const Slice& slice : slices_) {
      const Kind& kind = kinds_[slice.what];
      if (!slice.span.Finished()) model_.Note({Problem::kUnfinished});
      if (kind.category != "inference") continue;
      const NetworkId network = NetworkOf(kind);
      model_.networks[network].inferences_are = kind.arguments[kTakenAs];
      builder_.AddInference(network, slice.span, slice.thread);
    }
    if (model_.inferences.empty())
      Refuse("is a trace that inferlap wrote, with no inference in it.");
    InferenceFinder finder(model_);
    for (const Slice& slice : slices_) {
      const Kind& kind = kinds_[slice.what];
      if (kind.category == "workload") AddExecution(slice, kind, finder.Find(slice).inference);
      if (kind.category == "overhead") AddOverhead(slice, kind, finder.Find(slice).inference);
      if (kind.category == "kernel" && slice.span.Finished())
        kernel_runs_[slice.what].push_back(slice.span);
    }
    for (const auto& [what, runs] : kernel_runs_) AddKernel(kinds_[what], runs);
    return std::move(builder_).Finish();
  }

 private:
  enum Key : std::uint8_t {
    kNetwork,
    kTakenAs,
    kLayer,
    kLayerId,
    kOperator,
    kBackend,
    kDevice,
    kStream,
    kTime,
    kName
  };
  static constexpr std::array<std::string_view, 10> kKeys = {
      "network", "taken as", "layer",  "layer_id", "operator",
      "backend", "device",   "stream", "time",     "name"};

  // What many slices have in common.
  struct Kind {
    std::string category;
    std::string name;
    std::uint32_t process = 0;
    std::array<std::string, kKeys.size()> arguments;
  };

  void Take(const Event& event) override {
    if (event.name == "process_name") return TakeRuntime(event.arguments[kName]);
    if (event.phase != "X" && event.phase != "B") return;
    std::string key = std::string(event.pid).append(event.category).append(event.name);
    for (const std::string_view argument : event.arguments) (key += '\0') += argument;
    const auto [known, is_new] = positions_.try_emplace(key, kinds_.size());
    if (is_new) {
      builder_.Charge(sizeof(Kind) + 2 * key.size());
      Kind& kind = kinds_.emplace_back(
          Kind{std::string(event.category), std::string(event.name), Intern(event.pid).index});
      std::copy_n(event.arguments.begin(), kKeys.size(), kind.arguments.begin());
    }
    BeginSlice(event, known->second, slices_);
  }

  // A process is called "NAME (RUNTIME RELEASE)".
  void TakeRuntime(std::string_view process) {
    const std::string_view runtime = process.substr(process.rfind('(') + 1);
    for (const InputFormat& format : InputFormats()) {
      if (!runtime.starts_with(format.runtime->name)) continue;
      model_.runtime = format.runtime;
      model_.processes.front().runtime = runtime.substr(0, runtime.find(')'));
    }
  }

  NetworkId NetworkOf(const Kind& kind) {
    NetworkId& network = networks_[{kind.process, kind.arguments[kNetwork]}];
    if (!network) {
      network = builder_.AddNetwork();
      // The networks of two processes may have the same id.
      const std::optional<Guid> id = WholeNumber<Guid>(kind.arguments[kNetwork]);
      if (id && networks_.begin()->first.first == kind.process) model_.networks[network].id = *id;
    }
    return network;
  }

  void AddExecution(const Slice& slice, const Kind& kind, InferenceId inference) {
    const ExecutionId* const around = nesting_.Around(slice);
    const ExecutionId outer = around != nullptr ? *around : ExecutionId();
    if (kind.arguments[kLayer].empty()) return model_.Note({Problem::kUnknownAttribution});
    if (!inference) model_.Note({Problem::kUnknownInference});
    CheckNestingLimit(nesting_.Depth(slice), builder_.GetLimits());
    KnownLayer& known = layers_[{kind.process, kind.arguments[kLayer]}];
    if (!known.id) {
      const NetworkId network = model_.inferences[inference ? inference : InferenceId(0)].network;
      const LayerId parent = outer ? model_.executions[outer].layer : LayerId();
      known.id = builder_.AddLayer(parent ? model_.layers[parent].network : network,
                                   {.name = kind.name,
                                    .backend = kind.arguments[kBackend],
                                    .op = kind.arguments[kOperator],
                                    .parent = parent});
    }
    known.executions.push_back(
        builder_.AddExecution(known.id, inference, slice.span, slice.thread, outer));
    if (slice.span.Finished()) nesting_.Enter(slice, known.executions.back());
  }

  void AddOverhead(const Slice& slice, const Kind& kind, InferenceId inference) {
    if (!inference) return;
    const ExecutionId* const around = nesting_.Around(slice);
    builder_.AddOverhead({model_.text.Intern(kind.name), inference,
                          around != nullptr ? *around : ExecutionId(), slice.span,
                          kind.arguments[kTime].starts_with("waiting")});
  }

  void AddKernel(const Kind& kind, const std::vector<Span>& runs) {
    const auto layer = layers_.find({kind.process, kind.arguments[kLayerId]});
    if (layer == layers_.end()) return;
    const KernelId kernel = builder_.AddKernel({.name = kind.name,
                                                .layer = layer->second.id,
                                                .on_gpu = kind.arguments[kDevice] == "gpu",
                                                .stream = kind.arguments[kStream],
                                                .short_name = ShortKernelName(kind.name)});
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const ExecutionId launcher =
          LauncherOf(model_, layer->second.executions, i, runs.size(), runs[i].start);
      if (launcher) builder_.AddKernelRun(kernel, launcher, runs[i]);
    }
  }

  struct KnownLayer {
    LayerId id;
    std::vector<ExecutionId> executions;
  };
  using ProcessAndId = std::pair<std::uint32_t, std::string>;

  Model& model_;
  std::vector<Kind> kinds_;
  std::unordered_map<std::string, std::uint32_t> positions_;
  LargeVector<Slice> slices_;
  Nesting<ExecutionId> nesting_;
  std::map<ProcessAndId, NetworkId> networks_;
  std::map<ProcessAndId, KnownLayer> layers_;
  std::map<std::uint32_t, std::vector<Span>> kernel_runs_;  // By kind.
};

}  // namespace

Recognition RecogniseOwnTrace(const Input& input) {
  const std::string_view head = AsText(input.Head());
  return YesIf(BeginsLikeTrace(head) && HasField(head, "origin_ns", ""));
}

std::unique_ptr<Importer> BeginOwnTrace(const Input& input, const LoadOptions& options) {
  return Begin<OwnTraceImporter>(input, options);
}

}  // namespace inferlap::chrome
