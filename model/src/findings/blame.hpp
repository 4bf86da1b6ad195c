// Names the layers and overheads behind an amount of time.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "findings/checks.hpp"

namespace inferlap::findings {

// Nanoseconds by what they were spent on.
struct Breakdown {
  std::vector<double> layers;  // As Network::layers.
  std::map<std::string_view, double> overheads;
  double between = 0;  // In no layer and no overhead.

  void Add(const Breakdown& other, double factor);
};

// No time is in it twice: waiting for the GPU is in the layer that waits, or in the kernels that it
// waits for.
Breakdown BreakdownOf(const Subject& subject, const Inference& inference);
// Each part's median over a few of the inferences.
Breakdown TypicalBreakdown(const Subject& subject, std::span<const InferenceId> inferences);

struct Blame {
  std::vector<LayerId> layers;  // The most to blame first.
  std::string words;            // Such as "61% is in stem and 12% in logits".
};

// Of the parts of `extra` that are above zero.
Blame BlameFor(const Subject& subject, const Breakdown& extra);

// The layers that `counts` accepts, the costliest first, with their time in one inference.
struct LayerGroup {
  std::vector<LayerId> layers;
  double cost = 0;
  std::string words;  // Such as "stem (4.1 ms), logits (1.2 ms) and 3 more".
};
LayerGroup GroupLayers(const Subject& subject, bool (*counts)(const LayerFacts&));

}  // namespace inferlap::findings
