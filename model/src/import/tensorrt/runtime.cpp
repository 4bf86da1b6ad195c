// The facts about TensorRT's layers, and the advice that fits it.
#include <algorithm>
#include <array>

#include "import/name_parts.hpp"
#include "import/tensorrt/tensorrt.hpp"

namespace inferlap::tensorrt {

namespace {

LayerFacts DescribeLayer(const Layer& layer) {
  const std::string_view name = layer.name;
  // The GPU takes what a DLA refuses.
  LayerFacts facts{.backend = layer.backend == kDla   ? BackendKind::kTuned
                              : layer.backend == kGpu ? BackendKind::kDefault
                                                      : BackendKind::kUnknown,
                   .added = IsReformat(name) || IsOfDla(name)};
  // "from nvm" looks like a copy, but all of the DLA's work is waited for in it.
  if (name.ends_with(" from nvm") || (IsRegion(name) && !facts.added)) {
    facts.role = LayerRole::kOpaque;
  } else if (facts.added) {
    facts.role = LayerRole::kMovesData;
  }
  return facts;
}

// The compiler numbers its kernels ("_myl5_2"), its events ("__mye59_0") and unnamed layers.
std::string StableName(const Layer& layer) {
  std::string stable;
  for (std::string_view rest = layer.name; !rest.empty();) {
    stable += rest.front();
    rest.remove_prefix(1);
    const bool is_numbered = !rest.empty() && rest.front() >= '0' && rest.front() <= '9';
    if (is_numbered &&
        (stable.ends_with("_myl") || stable.ends_with("_mye") || stable.ends_with("Layer* "))) {
      rest.remove_prefix(std::min(rest.find_first_not_of("0123456789_"), rest.size()));
    }
  }
  if (stable.ends_with("_myl")) stable.resize(stable.size() - 4);
  return stable;
}

constexpr auto kTips = std::to_array<Tip>({
    {"provider-fallback",
     "The build log names each layer that the DLA cannot run, and why. Change those layers, or "
     "build without --allowGPUFallback so that each of them is an error."},
    {"data-movement",
     "TensorRT adds a reformat wherever the layout or the precision changes. Keep neighbouring "
     "layers in one precision, and set --inputIOFormats and --outputIOFormats to the formats that "
     "the engine uses inside."},
    {"opaque-layer",
     "TensorRT 10 lists the kernels of a ForeignNode if the engine was built with "
     "--profilingVerbosity=detailed. For older releases, and for a DLA, run trtexec under Nsight "
     "Systems."},
    {"layers-take-longer",
     "Timing each layer slows it down, above all if it is small, and layers on auxiliary streams "
     "run side by side. Rely on each layer's share of the total, and take the latency from the run "
     "without profiling."},
    {"layers-take-less",
     "The GPU waits between layers, often for the host to launch them. Try --useCudaGraph, and "
     "check that both files come from the same engine and batch size."},
    {"slow-start-up",
     "Build once with --saveEngine and then use --loadEngine. --timingCacheFile shortens later "
     "builds."},
    {"no-layers",
     "Give the file that --exportProfile wrote as the input, and add this one with --report."},
    {"no-operators",
     "trtexec's profile gives only the names of layers. To see their types, add the file that "
     "--exportLayerInfo wrote with --model."},
    {"no-kernels",
     "trtexec's profile has no kernels. To see a layer's tactic, use --layer, and add the file "
     "that --exportLayerInfo wrote with --model."},
});

}  // namespace

bool IsReformat(std::string_view name) {
  const std::string_view stem = WithoutNumber(name);
  return name.starts_with("Reformatting CopyNode for ") || stem.ends_with(" input reformatter ") ||
         stem.ends_with(" output reformatter ") || stem.ends_with(" output to be reformatted ") ||
         name.ends_with(" copy");
}

bool IsRegion(std::string_view name) { return name.starts_with('{') && name.ends_with('}'); }

bool IsOfDla(std::string_view name) {
  return name.ends_with(" to nvm") || name.ends_with(" from nvm") || name.ends_with(" finish");
}

const Runtime kRuntime{
    .name = "TensorRT",
    .how_to_profile = "the log of trtexec --dumpProfile, or its --exportProfile or --exportTimes",
    .describe = DescribeLayer,
    .stable_name = StableName,
    .tips = kTips,
    .join = tables::JoinLatency,
    .graph_rules = &kGraphRules,
};

}  // namespace inferlap::tensorrt
