// The facts about ONNX Runtime's providers and nodes, and the advice that fits it.
#include <algorithm>
#include <array>

#include "import/chrome/shapes.hpp"
#include "import/onnxruntime/onnxruntime.hpp"
#include "inferlap/decoder/chrome/events.hpp"
#include "support/among.hpp"

namespace inferlap::onnxruntime {
namespace {

// Whether the tensor is so small that it must hold a shape or an index, and not data.
bool IsTiny(const TensorDescription& tensor) {
  constexpr double kMostElements = 16;
  double elements = 1;
  for (const std::string_view size : chrome::ElementsOf(tensor.shape)) {
    elements *= static_cast<double>(chrome::RangeOfDimension(size).second);
  }
  return elements <= kMostElements;
}

LayerRole RoleOf(const Layer& layer) {
  if (layer.op == kPartition) return LayerRole::kOpaque;
  if (layer.op.starts_with("Memcpy")) return LayerRole::kMovesData;
  // Old releases give no shapes, so there the operator alone must tell.
  const bool works_on_shapes =
      layer.tensors.empty() ? Among(layer.op, {"Gather", "Concat", "Slice", "Cast"})
                            : std::all_of(layer.tensors.begin(), layer.tensors.end(), IsTiny);
  if (works_on_shapes ||
      Among(layer.op, {"Shape", "Size", "Constant", "Identity", "Reshape", "Flatten", "Squeeze",
                       "Unsqueeze", "If", "Loop", "Scan"})) {
    return LayerRole::kBookkeeping;
  }
  return Among(layer.op, {"Transpose", "ReorderInput", "ReorderOutput", "Cast", "QuantizeLinear",
                          "DequantizeLinear", "DynamicQuantizeLinear"})
             ? LayerRole::kMovesData
             : LayerRole::kComputes;
}

// The number after "_token_" comes from a counter. A node that was replaced twice has two.
std::string WithoutTokens(const Layer& layer) {
  constexpr std::string_view kToken = "_token_";
  std::string name;
  std::string_view rest = layer.name;
  for (std::size_t at = 0; (at = rest.find(kToken)) != std::string_view::npos;) {
    const std::size_t digits = at + kToken.size();
    const std::size_t end = std::min(rest.find_first_not_of("0123456789", digits), rest.size());
    name += rest.substr(0, end > digits ? at : end);
    rest.remove_prefix(end);
  }
  return name += rest;
}

LayerFacts DescribeNode(const Layer& layer) {
  const std::string_view provider = kRuntime.ShortBackend(layer.backend);
  const BackendKind kind = provider == "CPU" ? BackendKind::kDefault : BackendKind::kTuned;
  return {.backend = provider.empty() ? BackendKind::kUnknown : kind,
          .role = RoleOf(layer),
          .queues = Among(provider, {"CUDA", "ROCM", "Tensorrt", "NvTensorRTRTX", "MIGraphX", "Dml",
                                     "WebGpu", "Js", "CANN"}),
          .added = layer.op.starts_with("Memcpy") || layer.op.starts_with("Reorder") ||
                   (layer.op == "Transpose" && WithoutTokens(layer) == layer.op),
          .transfers = layer.op.starts_with("Memcpy")};
}

constexpr auto kTips = std::to_array<Tip>({
    {"gpu-enqueue-time",
     "This profile therefore cannot name the slowest layer. To get the device's own times, CUDA "
     "needs a build with --enable_cuda_profiling and the CUPTI library, and WebGPU needs a device "
     "with timestamp queries. For TensorRT, profile the engine with trtexec."},
    {"provider-fallback",
     "Set the session's log_severity_level to 0 to see why the provider refused them. Export the "
     "model with operators, types and an opset that it supports."},
    {"data-movement",
     "Intern the graph on one provider, in one layout and one data type. On an accelerator, use "
     "I/O "
     "binding so that inputs and outputs stay on the device, and pinned memory for those that must "
     "move."},
    {"device-idle",
     "Use larger batches, or replay the launches as a CUDA graph (the provider option "
     "enable_cuda_graph, with I/O binding)."},
    {"between-workloads",
     "Profiling itself costs a few microseconds for each node, so measure the latency with "
     "profiling off. Copies of inputs and outputs also fall between the nodes, and I/O binding "
     "avoids them."},
    {"input-sizes-vary",
     "Profile one size at a time, above all when you compare two builds. A fixed size "
     "(add_free_dimension_override_by_name) also lets the optimiser do more."},
    {"slow-first-inference",
     "The first inference also plans memory, and on an accelerator it compiles or chooses kernels. "
     "Run one inference at start-up, before latency matters, and leave it out of benchmarks."},
    {"slow-start-up",
     "Save the optimised graph once (optimized_model_filepath), and load that file with "
     "optimisation turned off. A provider that compiles has a cache of its own, such as "
     "trt_engine_cache_enable."},
    {"no-kernels",
     "Only the CUDA, ROCm and WebGPU providers list kernels, and only when they time the device."},
});

}  // namespace

const Runtime kRuntime{
    .name = "ONNX Runtime",
    .how_to_profile = "the JSON of enable_profiling, or of onnxruntime_perf_test -p",
    .describe = DescribeNode,
    .stable_name = WithoutTokens,
    .tips = kTips,
    .backend_suffix = "ExecutionProvider",
    .graph_rules = &kGraphRules,
};

}  // namespace inferlap::onnxruntime
