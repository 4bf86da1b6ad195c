// The facts about PyTorch's operators, and the advice that fits it.
#include <array>

#include "import/pytorch/pytorch.hpp"
#include "support/among.hpp"

namespace inferlap::pytorch {
namespace {

LayerFacts DescribeOperator(const Layer& layer) {
  const bool moves_data =
      layer.op.starts_with("cudaMemcpy") ||
      Among(layer.op, {"aten::to", "aten::_to_copy", "aten::copy_", "aten::clone", "aten::type_as",
                       "aten::contiguous", "aten::pin_memory", "aten::item", "aten::dequantize",
                       "aten::quantize_per_tensor"});
  const bool is_on_device = layer.backend == kDevice;
  return {.backend = is_on_device ? BackendKind::kTuned : BackendKind::kDefault,
          .role = moves_data ? LayerRole::kMovesData : LayerRole::kComputes,
          .queues = is_on_device};
}

constexpr auto kTips = std::to_array<Tip>({
    {"no-modules", "A trace names modules only if it was recorded with with_stack=True."},
    {"data-movement",
     "For a GPU, put inputs in pinned memory (pin_memory) and copy them with non_blocking=True, or "
     "send them in a smaller type and convert them there. Intern one data type and memory format."},
    {"gpu-enqueue-time",
     "This trace therefore cannot name the slowest layer. Profile with ProfilerActivity.CUDA, and "
     "check that PyTorch prints no warning about CUPTI."},
    {"provider-fallback", "Move those operators' inputs to the GPU, or run them outside the step."},
    {"device-idle",
     "Use larger batches, or replay the launches as CUDA graphs "
     "(torch.compile(mode=\"reduce-overhead\"))."},
    {"between-workloads",
     "That time is spent in Python and in the profiler, which costs more with with_stack and "
     "record_shapes. Use torch.compile to remove most of the time in Python."},
    {"slow-first-inference",
     "The first inference also allocates memory, and chooses or compiles kernels. Run a few "
     "inferences before profiling, or give the profiler a schedule with a warm-up."},
    {"only-first-inference",
     "Unless the model ran before the profile began, profile several inferences, and call "
     "profiler.step() after each."},
});

}  // namespace

const Runtime kRuntime{
    .name = "PyTorch",
    .how_to_profile = "the trace of torch.profiler's export_chrome_trace",
    .describe = DescribeOperator,
    .stable_name = [](const Layer& layer) { return layer.name; },
    .tips = kTips,
    .graph_rules = &kGraphRules,
};

}  // namespace inferlap::pytorch
