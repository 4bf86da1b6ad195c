// The facts about ExecuTorch's operators and delegates, and the advice that fits it.
#include <array>

#include "import/executorch/executorch.hpp"
#include "import/name_parts.hpp"
#include "support/among.hpp"

namespace inferlap::executorch {

namespace {

LayerRole RoleOfOperator(std::string_view op) {
  if (op == kDelegateCall) return LayerRole::kOpaque;
  if (Among(op, {"JF_CALL", "MOVE_CALL", "FREE_CALL"})) return LayerRole::kBookkeeping;
  // A delegate's kernel has its layout and its data types in brackets after its name.
  const std::string_view name = op.substr(0, op.find(" ("));
  const bool moves =
      name.ends_with("_copy") || Mentions(name, "quantize_per_") ||
      Among(name, {"clone", "_clone_dim_order", "copy", "copy_", "Copy", "Transpose", "Convert"});
  return moves ? LayerRole::kMovesData : LayerRole::kComputes;
}

LayerFacts DescribeLayer(const Layer& layer) {
  return {.backend = layer.backend == kOwnKernels ? BackendKind::kDefault : BackendKind::kTuned,
          .role = RoleOfOperator(layer.op)};
}

constexpr auto kTips = std::to_array<Tip>({
    {"provider-fallback",
     "get_delegation_info lists what the partitioner left out. Change those operators to ones that "
     "the delegate supports, or link the optimised kernels in place of the portable ones."},
    {"data-movement",
     "Export the model in the layout and the data type that the delegate uses, and keep it in one "
     "partition."},
    {"opaque-layer",
     "Turn on the delegate's own events. For XNNPACK, build with ENABLE_XNNPACK_PROFILING. For "
     "Qualcomm, set the profile level in the compile spec. You can also rank the layers by "
     "exporting the model once without the delegate."},
    {"overhead",
     "That is the delegate's time outside its own events, such as reshaping and copying. It is "
     "largest in the first inference."},
    {"only-first-inference",
     "Call the method several times before the dump is written (executor_runner "
     "--num_executions)."},
    {"slow-start-up",
     "Load the program with mmap, and turn on the delegate's cache if it has one."},
    {"no-kernels",
     "A delegate's kernels are listed among the layers. Use --by operator to see them."},
});

}  // namespace

const Runtime kRuntime{
    .name = "ExecuTorch",
    .how_to_profile = "an ETDump (executor_runner --etdump_path), with --tick-rate on a board",
    .describe = DescribeLayer,
    // XNNPACK's "#2" counts within a call, so only the operator stays the same between builds.
    .stable_name = [](const Layer& layer) { return layer.op; },
    .tips = kTips,
};

}  // namespace inferlap::executorch
