// The facts about Arm NN's back ends and layers, and the advice that fits it.
#include <array>

#include "import/armnn/armnn.hpp"
#include "support/among.hpp"

namespace inferlap::armnn {
namespace {

// A capture gives no operators, but the layers that the optimiser adds have telling names.
bool HasNameOfAddedLayer(const Layer& layer) {
  const std::string& name = layer.name;
  return name.starts_with("convert_fp") || name.starts_with("convert_bf") ||
         (name.starts_with("[ ") && name.ends_with(") ]") &&
          name.find(") -> ") != std::string::npos);
}

// Where a report names the copy at an input or an output, that counts as a copy.
LayerRole RoleOf(const Layer& layer) {
  const std::string_view op = layer.op;
  if (op.empty() && HasNameOfAddedLayer(layer)) return LayerRole::kMovesData;
  if (op.ends_with("MemGeneric") || op.starts_with("Convert") ||
      Among(op,
            {"MemCopy", "MemImport", "Permute", "Transpose", "Quantize", "Dequantize", "Cast"})) {
    return LayerRole::kMovesData;
  }
  if (layer.is_endpoint || Among(op, {"Input", "Output", "Constant"})) {
    return LayerRole::kBookkeeping;
  }
  return op == "PreCompiled" ? LayerRole::kOpaque : LayerRole::kComputes;
}

BackendKind KindOfBackend(std::string_view backend) {
  if (backend.empty() || backend == "Unknown") return BackendKind::kUnknown;
  return backend.ends_with("Ref") ? BackendKind::kReference : BackendKind::kTuned;
}

LayerFacts DescribeLayer(const Layer& layer) {
  return {.backend = KindOfBackend(layer.backend),
          .role = RoleOf(layer),
          .queues = layer.backend == kGpuBackend,
          .added = HasNameOfAddedLayer(layer) || layer.op.ends_with("MemGeneric")};
}

constexpr auto kTips = std::to_array<Tip>({
    {"all-on-reference",
     "Ask for CpuAcc or GpuAcc before CpuRef. If you did, that back end failed to load: check that "
     "the build has it (ARMCOMPUTENEON, ARMCOMPUTECL) and that its library is found."},
    {"slow-start-up",
     "Load the network once and keep it. On GpuAcc, loading compiles kernels, which a cached "
     "network avoids (--save-cached-network and --cached-network-filepath)."},
    {"slow-start-up-on-device",
     "On GpuAcc that is probably the compiling of kernels. Save the cached network once and reuse "
     "it (--save-cached-network and --cached-network-filepath, also options of the delegate)."},
    {"only-first-inference",
     "Run more iterations (ExecuteNetwork --iterations 20). The first is then left out of the "
     "figures."},
    {"left-the-runtime",
     "TfLite runs them with its own kernels, and benchmark_model --enable_op_profiling times "
     "those. "
     "Change them to shapes and types that Arm NN accepts, so that the model stays in one part."},
    {"untimed-work",
     "Some back ends, such as TosaRef and GpuFsa, emit no events for their workloads. A capture "
     "times every workload: take one of the same run, and join this report to it with --report."},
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
     "Captures and the profiler's text table never do. A report in JSON (ExecuteNetwork -e) names "
     "them for layers that ran on CpuAcc or GpuAcc."},
});

}  // namespace

const Runtime kRuntime{
    .name = "Arm NN",
    .how_to_profile = "a capture (ExecuteNetwork --outgoing-capture-file), or a report (-e)",
    .describe = DescribeLayer,
    .stable_name = [](const Layer& layer) { return layer.name; },
    .tips = kTips,
    .join = Join,
    .graph_rules = &kGraphRules,
};

}  // namespace inferlap::armnn
