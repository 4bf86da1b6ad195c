// The facts about Arm NN's back ends and layers, and the advice that fits it.
#include <algorithm>
#include <array>

#include "import/armnn/armnn.hpp"

namespace inferlap::armnn {
namespace {

// A capture gives no operators, but the layers that the optimiser adds have telling names.
bool HasNameOfAddedLayer(const Layer& layer) {
  const std::string& name = layer.name;
  return name.starts_with("convert_fp") || name.starts_with("convert_bf") ||
         (name.starts_with("[ ") && name.ends_with(") ]") &&
          name.find(") -> ") != std::string::npos);
}

bool MovesData(const Layer& layer) {
  static constexpr std::array<std::string_view, 10> kOperators = {
      "CopyMemGeneric", "SyncMemGeneric", "ImportMemGeneric", "MemCopy",    "MemImport",
      "Permute",        "Transpose",      "Quantize",         "Dequantize", "Cast"};
  if (layer.op.empty()) return HasNameOfAddedLayer(layer);
  return layer.op.starts_with("Convert") ||
         std::find(kOperators.begin(), kOperators.end(), layer.op) != kOperators.end();
}

BackendKind KindOfBackend(std::string_view backend) {
  if (backend.empty() || backend == "Unknown") return BackendKind::kUnknown;
  return backend.ends_with("Ref") ? BackendKind::kReference : BackendKind::kTuned;
}

LayerFacts DescribeLayer(const Layer& layer) {
  return {.backend = KindOfBackend(layer.backend),
          .role = MovesData(layer) ? LayerRole::kMovesData : LayerRole::kComputes,
          .queues = layer.backend == kGpuBackend,
          .added = HasNameOfAddedLayer(layer)};
}

constexpr auto kTips = std::to_array<Tip>({
    {"cpuref-fallback",
     "Arm NN logs why as it optimises: look for warnings that end in \"falling back to the next "
     "backend\". A report read with its log shows them here."},
    {"fallback-with-reason",
     "Change those layers' data types or parameters to ones that the faster back end accepts, or "
     "list another back end before CpuRef."},
    {"data-movement",
     "Keep the network on one back end, in one data type and one layout (NHWC), and import input "
     "and output buffers rather than have them copied."},
    {"overhead",
     "Run several inferences, since the first also allocates. If it stays, keep the working memory "
     "between inferences and import input and output buffers."},
    {"gpu-timers-off",
     "Set IRuntime::CreationOptions::m_EnableGpuProfiling, or the delegate's option "
     "gpu-kernel-profiling-enabled, and profile again."},
    {"gpu-enqueue-time",
     "To rank by kernel time, make a profiler report of the whole run with GPU profiling on "
     "(ExecuteNetwork -e), and read it alone or join it to the capture with --report."},
    {"gpu-wait",
     "Only faster or fewer kernels shorten it: tune them (--tuning-level), try FP16, and keep "
     "layers from alternating between the GPU and the CPU."},
    {"no-operators", "Profiler reports name them, and --report joins one to a capture."},
    {"no-kernels",
     "Profiler reports name them in their JSON form, for layers that ran on CpuAcc or GpuAcc."},
});

}  // namespace

const Runtime kRuntime{
    .name = "Arm NN",
    .how_to_profile = "a capture (ExecuteNetwork --outgoing-capture-file), or a report (-e)",
    .describe = DescribeLayer,
    .stable_name = [](const Layer& layer) { return layer.name; },
    .tips = kTips,
    .join = Join,
};

}  // namespace inferlap::armnn
