// The facts about OpenVINO's layers and kernels, and the advice that fits it.
#include <algorithm>
#include <array>

#include "import/openvino/openvino.hpp"
#include "support/among.hpp"

namespace inferlap::openvino {

namespace {

BackendKind KindOfBackend(std::string_view backend) {
  if (backend.empty()) return BackendKind::kUnknown;
  if (backend.ends_with(kReferenceMark)) return BackendKind::kReference;
  return backend == kHost ? BackendKind::kDefault : BackendKind::kTuned;
}

LayerFacts DescribeLayer(const Layer& layer) {
  LayerFacts facts{.backend = KindOfBackend(layer.backend),
                   .added = Among(layer.op, {"Reorder", "reorder", "<Extra>"})};
  if (facts.added || Among(layer.op, {"Convert", "Transpose", "Permute", "Reshape", "Copy"})) {
    facts.role = LayerRole::kMovesData;
  } else if (Among(layer.op, {"Parameter", "Input", "Input_layout", "Result", "Output", "Constant",
                              "Const", "ShapeOf"})) {
    facts.role = LayerRole::kBookkeeping;
  } else if (Among(layer.op, {"If", "Loop", "TensorIterator"})) {
    facts.role = LayerRole::kOpaque;
  }
  return facts;
}

// OpenVINO calls a node that it makes after its type and a counter, as in "Convert_886", and such a
// name may be part of a Reorder's. In "/block/Conv_1" the number is the model's own.
std::string StableName(const Layer& layer) {
  std::string stable;
  bool in_type = false;
  for (std::string_view rest = layer.name; !rest.empty();) {
    const char c = rest.front();
    const bool is_capital = c >= 'A' && c <= 'Z';
    const bool begins_word = stable.empty() || stable.back() == '_' || stable.back() == ' ';
    rest.remove_prefix(1);
    const std::size_t digits =
        c == '_' && in_type ? std::min(rest.find_first_not_of("0123456789"), rest.size()) : 0;
    if (digits > 0) {
      rest.remove_prefix(digits);
      in_type = false;
      continue;
    }
    in_type = (begins_word && is_capital) || (in_type && (is_capital || (c >= 'a' && c <= 'z')));
    stable += c;
  }
  return stable;
}

constexpr std::string_view kOnReferenceKernels =
    "OpenVINO uses a \"ref\" kernel when it has no tuned kernel for the operator, its data type or "
    "its layout. Use --by kernel to list them. Try static shapes, a floating-point type, an "
    "equivalent operator or a newer release.";

constexpr auto kTips = std::to_array<Tip>({
    {"cpuref-fallback", kOnReferenceKernels},
    {"all-on-reference", kOnReferenceKernels},
    {"data-movement",
     "OpenVINO adds a Reorder or a Convert wherever neighbouring kernels want different layouts or "
     "types. Give the input in the model's own layout and type (-layout, -ip), and look at the "
     "layer next to each conversion."},
    {"opaque-layer",
     "The counters do not go inside an If or a Loop. Profile its body as a model of its own."},
    {"layers-take-longer",
     "The counters are means that include the slow first inference. Run more iterations, with "
     "-hint latency."},
    {"layers-take-less",
     "The rest is the plugin's and the driver's work, such as copies to the device, and waiting "
     "behind other requests. Run with -hint latency to leave out the waiting."},
    {"no-layers",
     "Give benchmark_average_counters_report.csv as the input, and add this file with --report."},
    {"slow-start-up",
     "Cache the compiled model between runs with -cache_dir, or with ov::cache_dir in a program."},
});

}  // namespace

const Runtime kRuntime{
    .name = "OpenVINO",
    .how_to_profile =
        "the CSV or JSON of benchmark_app -report_type average_counters, or its -pc log",
    .describe = DescribeLayer,
    .stable_name = StableName,
    .tips = kTips,
    .join = tables::JoinLatency,
};

}  // namespace inferlap::openvino
