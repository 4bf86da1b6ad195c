// What a check is given, and the helpers that several checks share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/model/model.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap::findings {

inline constexpr double kMicrosecond = 1e3;
inline constexpr double kMillisecond = 1e6;

struct CheckedNetwork {
  const Model& model;
  const Network& network;
  const NetworkSummary& summary;
  // The inferences that come after both the first and the warm-up.
  std::span<const InferenceId> steady;
  // These tables have an entry for every layer of the model.
  const Table<std::size_t, Layer>& positions;  // The layer's position in its own network.
  const Table<LayerFacts, Layer>& facts;
  LayerTimes& times;

  [[nodiscard]] const Layer& LayerOf(const LayerSummary& layer) const {
    return model.layers[layer.layer];
  }
  // Whether any layer's time has that meaning.
  [[nodiscard]] bool Has(TimeMeaning meaning) const {
    return std::any_of(summary.layers.begin(), summary.layers.end(),
                       [&](const LayerSummary& layer) { return layer.meaning == meaning; });
  }
  // A time's part of an inference, at most 1.
  [[nodiscard]] double ShareOf(double time) const {
    return time > 0 ? time / std::max(time, summary.latency.value_or(0)) : 0;
  }
  // The runtime's advice on a topic, or else `general`.
  [[nodiscard]] std::string Tip(std::string_view topic, std::string_view general) const {
    return model.runtime->TipOn(topic, general);
  }
};

// A log tells some things only of a whole process, and not of one network.
struct CheckedProcess {
  const Model& model;
  const Process& process;
  std::span<const NetworkSummary* const> networks;
};

// Some of a network's layers, the costliest first, with their time in one inference.
struct LayerGroup {
  std::vector<LayerId> layers;
  double cost = 0;
  std::string words;  // Such as "stem (4.1 ms), logits (1.2 ms) and 3 more".
};
// Collects the timed layers that `counts` accepts.
LayerGroup GroupLayers(const CheckedNetwork& checked, bool (*counts)(const LayerFacts&));

// Takes up to `most` evenly spaced inferences, and leaves out those that did not finish.
std::vector<const Inference*> SampleInferences(const Model& model,
                                               std::span<const InferenceId> inferences,
                                               std::size_t most);
// The back ends of that kind on which a timed layer ran.
std::vector<std::string> BackendsOfKind(const CheckedNetwork& checked, BackendKind kind);
// Returns 0 if there are no values.
double MedianOf(std::vector<double> values);
std::span<const Overhead> OverheadsOf(const Model& model, const Inference& inference);
// The median time for which an inference waits for the GPU.
double GpuWaitOf(const NetworkSummary& summary);
// Returns "a, b and c". If `total` is more than the items, it returns "a, b and 3 more".
std::string ListInWords(std::vector<std::string> items, std::size_t total = 0);

}  // namespace inferlap::findings
