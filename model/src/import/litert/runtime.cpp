// The facts about LiteRT's operators and delegates, and the advice that fits it.
#include <array>
#include <limits>
#include <utility>

#include "import/litert/litert.hpp"
#include "import/name_parts.hpp"
#include "support/among.hpp"

namespace inferlap::litert {

namespace {

// It runs TensorFlow's operators on the CPU, one to a row.
constexpr std::string_view kFlex = "Flex";

LayerRole RoleOfType(std::string_view type) {
  if (IsEventType(type) || SubgraphsOfType(type) > 0 || type == "SHAPE") {
    return LayerRole::kBookkeeping;
  }
  if (DelegateOfType(type).value_or(std::string(kFlex)) != kFlex) return LayerRole::kOpaque;
  // A delegate's kernel has its layout and its data types in brackets after its name.
  const bool moves =
      Among(type.substr(0, type.find(" (")),
            {"TRANSPOSE", "QUANTIZE", "DEQUANTIZE", "CAST", "RESHAPE", "SQUEEZE", "EXPAND_DIMS",
             "Copy", "Transpose", "Convert", "Static Reshape", "Static Transpose"});
  return moves ? LayerRole::kMovesData : LayerRole::kComputes;
}

LayerFacts DescribeLayer(const Layer& layer) {
  const bool is_own = layer.backend == kOwnKernels || layer.backend == kFlex;
  return {.backend = is_own ? BackendKind::kDefault : BackendKind::kTuned,
          .role = RoleOfType(layer.op),
          .added = IsEventType(layer.op)};
}

// The number after the last colon is the node's index, which any earlier change moves.
std::string StableName(const Layer& layer) {
  std::string_view name = layer.name;
  TakeNumberedSuffix(name, ":");
  return std::string(name);
}

constexpr auto kTips = std::to_array<Tip>({
    {"provider-fallback",
     "The GPU delegate logs the operators that it refuses, and so does a debug build of XNNPACK. "
     "Convert the model again with static shapes and with data types that the delegate supports. "
     "Then check it with --require_full_delegation=true."},
    {"data-movement",
     "Convert the model to NHWC and to one data type. If it is quantised, quantise its inputs and "
     "outputs too, so that no TRANSPOSE, QUANTIZE or DEQUANTIZE is left."},
    {"opaque-layer",
     "A recent benchmark_model shows the kernels of XNNPACK and of the GPU delegate's OpenCL back "
     "end. For Hexagon, add --hexagon_profiling=true. For other delegates, use the vendor's "
     "profiler, or rank the layers without the delegate (--use_xnnpack=false)."},
    {"layers-take-longer",
     "The layers' times may include the warm-up, or a wait for each kernel. Rely on each layer's "
     "share of the total, and take the latency from a run without profiling."},
    {"layers-take-less",
     "The rest is the profiler's own cost, and copies to and from a delegate. Take the latency "
     "from a run without --enable_op_profiling."},
    {"slow-start-up",
     "Cache what the delegate compiles. For the GPU and NNAPI, use --delegate_serialize_dir with "
     "--delegate_serialize_token. For XNNPACK, use --xnnpack_weight_cache_file_path."},
    {"no-kernels",
     "Only delegates report kernels, and recent delegates list them among the layers. Use --by "
     "operator to see them."},
});

}  // namespace

std::optional<std::string> DelegateOfType(std::string_view type) {
  static constexpr auto kNames = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"XNNPack", "XNNPACK"},
      {"Gpu", "GPU"},
      {"Metal", "GPU"},
      {"Nnapi", "NNAPI"},
      {"Hexagon", "Hexagon"},
      {"CoreMl", "Core ML"},
      {"Flex", kFlex},
      {"Qnn", "QNN"},
  });
  // These are custom operators, which a compiler puts in the place of a whole partition.
  if (Among(type, {"edgetpu-custom-op", "ethos-u", "DISPATCH_OP", "NeutronGraph"})) {
    return std::string(type);
  }
  if (type.starts_with(kKernelPrefix) || IsEventType(type) ||
      !(Mentions(type, "elegate") || Mentions(type, "DELEGATE"))) {
    return std::nullopt;
  }
  for (const auto& [part, name] : kNames) {
    if (Mentions(type, part)) return std::string(name);
  }
  return std::string(type);
}

std::size_t SubgraphsOfType(std::string_view type) {
  if (type == "WHILE" || type == "IF" || type == "STABLEHLO_WHILE") return 2;
  if (type == "STABLEHLO_CASE") return std::numeric_limits<std::size_t>::max();
  return type == "CALL_ONCE" || type == "CALL" || type == "STABLEHLO_COMPOSITE" ? 1 : 0;
}

bool IsEventType(std::string_view type) {
  return type == "AllocateTensors" || type == "ModifyGraphWithDelegate" ||
         type.starts_with("LiteRT::");
}

const Runtime kRuntime{
    .name = "LiteRT",
    .how_to_profile = "the log, CSV or proto of benchmark_model --enable_op_profiling=true",
    .describe = DescribeLayer,
    .stable_name = StableName,
    .tips = kTips,
    .join = tables::JoinLatency,
    .graph_rules = &kGraphRules,
};

}  // namespace inferlap::litert
