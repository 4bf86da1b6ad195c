// The facts about QNN's nodes, and the advice that fits it.
#include <algorithm>
#include <array>

#include "import/name_parts.hpp"
#include "import/qnn/qnn.hpp"

namespace inferlap::qnn {

namespace {

LayerFacts DescribeLayer(const Layer& layer) {
  LayerFacts facts{.backend = BackendKind::kTuned,
                   .added = layer.name.starts_with("Transpose_token_")};
  if (layer.name.starts_with("Input OpId_") || layer.name.starts_with("Output OpId_")) {
    facts.role = LayerRole::kBookkeeping;
  } else if (facts.added || Mentions(layer.name, "uantizeLinear")) {
    facts.role = LayerRole::kMovesData;
  }
  return facts;
}

// "Conv_token_13_2:OpId_37 (cycles)" has three counters.
std::string StableName(const Layer& layer) {
  return layer.name.substr(0, std::min(layer.name.find("_token_"), layer.name.find("OpId_")));
}

constexpr auto kTips = std::to_array<Tip>({
    {"between-workloads",
     "That time is spent calling the accelerator, and detailed profiling makes the call much "
     "slower. Take the latency from a run with profiling_level=basic, and try "
     "htp_performance_mode=burst."},
    {"data-movement",
     "Give the model quantised inputs and outputs in NHWC, so that the accelerator need not "
     "convert them."},
    {"no-layers", "Set the provider's option profiling_level to detailed."},
    {"slow-start-up",
     "Save the compiled graph for later runs with the session option ep.context_enable."},
});

}  // namespace

const Runtime kRuntime{
    .name = "QNN",
    .how_to_profile = "the CSV of ONNX Runtime's QNN provider, with profiling_level=detailed",
    .describe = DescribeLayer,
    .stable_name = StableName,
    .tips = kTips,
};

}  // namespace inferlap::qnn
