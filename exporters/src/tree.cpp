// The model as one JSON document: network > layer > workload > execution.
#include "formats.hpp"
#include "json_parts.hpp"
#include "row_index.hpp"

namespace inferlap {
namespace {

class TreeWriter {
 public:
  TreeWriter(const Model& model, std::ostream& out)
      : model_(model),
        origin_(model.Origin()),
        buffer_(out),
        workloads_(model.layers, model.workloads, &Workload::layer),
        executions_(model.workloads, model.executions, &Execution::workload),
        kernel_runs_(model.kernels, model.kernel_runs, &KernelRun::kernel),
        kernels_(model.layers, model.kernels, &Kernel::layer) {
    for (const Thread& thread : model.threads) {
      thread_json_.push_back(thread.id ? '"' + std::to_string(*thread.id) + '"' : "null");
    }
  }

  void Write() {
    json_.BeginObject().Field("schema", "inferlap.tree/1");
    json_.Field("origin_ns", std::to_string(origin_));
    List("networks", model_.networks, [&](const Network& network) { WriteNetwork(network); });
    List("entities", model_.others, [&](const OtherEntity& other) { WriteOther(other); });
    List("events", model_.instants, [&](const Instant& instant) { WriteInstant(instant); });
    WriteUnattributed();
    AddDiagnostics(json_, model_);
    json_.EndObject();
    (buffer_ << '\n').Flush();
  }

 private:
  template <typename Items, typename WriteItem>
  void List(std::string_view key, const Items& items, WriteItem write) {
    json_.Key(key).BeginArray();
    for (const auto& item : items) write(item);
    json_.EndArray();
  }

  void WriteAverage(const std::optional<Average>& average) {
    if (!average) return;
    json_.Key("average").BeginObject().Field("per_inference_ns", average->per_inference);
    AddStats(json_, *average);
    json_.EndObject();
  }

  void WriteNetwork(const Network& network) {
    AddNetworkIdentity(json_.BeginObject(), network);
    if (network.starts_are_placed) json_.Field("starts_are_placed", true);
    AddProperties(json_, "properties", model_, network.properties);
    WriteAverage(network.average);
    List("inferences", network.inferences,
         [&](InferenceId id) { WriteInference(model_.inferences[id]); });
    List("layers", network.layers, [&](LayerId id) { WriteLayer(id); });
    json_.EndObject();
  }

  void WriteLayer(LayerId id) {
    const Layer& layer = model_.layers[id];
    AddLayerIdentity(json_.BeginObject(), model_, layer);
    WriteAverage(layer.average);
    AddLayerIds(json_, "inputs", model_, layer.inputs);
    List("workloads", workloads_[id], [&](std::uint32_t row) { WriteWorkload(WorkloadId(row)); });
    if (!kernels_[id].empty()) {
      List("kernels", kernels_[id], [&](std::uint32_t row) { WriteKernel(KernelId(row)); });
    }
    json_.EndObject();
  }

  void WriteWorkload(WorkloadId id) {
    const Workload& workload = model_.workloads[id];
    json_.BeginObject().IdField("id", workload.id);
    json_.TextField("backend", model_.text[workload.backend]);
    WriteExecutions(id);
    json_.EndObject();
  }

  void WriteExecutions(WorkloadId workload) {
    constexpr std::ptrdiff_t kRowsAhead = 8;
    const std::span<const std::uint32_t> rows = executions_[workload];
    List("executions", rows, [&](const std::uint32_t& row) {
      // One workload's rows lie an inference apart, which the processor does not foresee.
      if (&rows.back() - &row > kRowsAhead)
        __builtin_prefetch(&model_.executions[(&row)[kRowsAhead]]);
      const Execution& execution = model_.executions[row];
      json_.Next() << R"({"inference":)";
      WriteInferenceId(execution.inference);
      EndRun(execution.span, execution.thread);
    });
  }

  void WriteKernel(KernelId id) {
    const Kernel& kernel = model_.kernels[id];
    json_.BeginObject().Field("name", kernel.name).TextField("launch", kernel.launch);
    if (!kernel.stream.empty()) json_.Field("device_stream", kernel.stream);
    WriteAverage(kernel.average);
    List("runs", kernel_runs_[id], [&](std::uint32_t row) {
      const KernelRun& run = model_.kernel_runs[row];
      json_.Next() << R"({"inference":)";
      WriteInferenceId(model_.executions[run.execution].inference);
      if (!kernel.stream.empty()) buffer_ << R"(,"start_ns":)" << run.span.start - origin_;
      buffer_ << R"(,"duration_ns":)" << run.span.duration << '}';
    });
    json_.EndObject();
  }

  void WriteInference(const Inference& inference) {
    json_.Next() << R"({"id":")" << inference.id << R"(","number":)" << inference.number;
    EndRun(inference.span, inference.thread);
  }

  void WriteInferenceId(InferenceId id) {
    id ? buffer_ << '"' << model_.inferences[id].id << '"' : buffer_ << "null";
  }

  void EndRun(const Span& span, ThreadId thread) {
    buffer_ << R"(,"start_ns":)";
    span.Started() ? buffer_ << span.start - origin_ : buffer_ << "null";
    buffer_ << R"(,"duration_ns":)";
    span.Finished() ? buffer_ << span.duration : buffer_ << "null";
    buffer_ << R"(,"thread":)" << (thread ? std::string_view(thread_json_[thread]) : "null") << '}';
  }

  [[nodiscard]] std::optional<std::uint64_t> RealId(ThreadId thread) const {
    return thread ? model_.threads[thread].id : std::nullopt;
  }

  void WriteOther(const OtherEntity& other) {
    const Span& span = other.span;
    json_.BeginObject()
        .IdField("id", other.id)
        .TextField("name", model_.text[other.name])
        .TextField("type", model_.text[other.type])
        .Field("stream", other.process.index)
        .IdField("parent", other.parent)
        .Field("start_ns", span.Started() ? std::optional(span.start - origin_) : std::nullopt)
        .Field("duration_ns", span.Finished() ? std::optional(span.duration) : std::nullopt)
        .IdField("thread", RealId(other.thread));
    AddProperties(json_, "properties", model_, other.properties);
    json_.EndObject();
  }

  void WriteInstant(const Instant& instant) {
    json_.BeginObject()
        .IdField("id", instant.id)
        .TextField("class", model_.text[instant.event_class])
        .IdField("entity", instant.entity)
        .Field("time_ns", instant.time - origin_)
        .IdField("thread", RealId(instant.thread))
        .EndObject();
  }

  // What lost its owner to damage, or to a late start.
  void WriteUnattributed() {
    json_.Key("unattributed").BeginObject();
    List("inferences", model_.inferences, [&](const Inference& inference) {
      if (!inference.network) WriteInference(inference);
    });
    List("workloads", workloads_[LayerId()],
         [&](std::uint32_t row) { WriteWorkload(WorkloadId(row)); });
    WriteExecutions(WorkloadId());
    json_.EndObject();
  }

  const Model& model_;
  Nanos origin_;
  Buffer buffer_;
  JsonWriter json_{buffer_, 8};
  RowIndex<Layer> workloads_;
  RowIndex<Workload> executions_;
  RowIndex<Kernel> kernel_runs_;
  RowIndex<Layer> kernels_;
  Table<std::string, Thread> thread_json_;
};

}  // namespace

void WriteTree(const Model& model, const ExportOptions& /*options*/, std::ostream& out) {
  TreeWriter(model, out).Write();
}

}  // namespace inferlap
