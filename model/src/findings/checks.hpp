// The checks behind the findings, and what they share. Each looks at one network.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "inferlap/model/model.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap::findings {

inline constexpr double kMicrosecond = 1e3;
inline constexpr double kMillisecond = 1e6;

struct Subject {
  const Model& model;
  const Network& network;
  const NetworkSummary& summary;
  // The inferences that come after both the first and the warm-up.
  std::span<const InferenceId> steady;
  // By layer, over the whole model.
  const Table<std::size_t, Layer>& positions;  // In its network.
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

// For what a log tells of a whole process, and not of one network.
struct ProcessSubject {
  const Model& model;
  const Process& process;
  std::span<const NetworkSummary* const> networks;
};

// Where the time goes.
std::optional<Finding> CheckAllOnReference(const Subject& subject);
std::optional<Finding> CheckReferenceBackend(const Subject& subject);
std::optional<Finding> CheckSlowForSize(const Subject& subject);
std::optional<Finding> CheckDataMovement(const Subject& subject);
std::optional<Finding> CheckTimeBetweenLayers(const Subject& subject);
std::optional<Finding> CheckProviderFallback(const Subject& subject);
// The log's fallbacks that CheckReferenceBackend quotes, if it raises its finding.
std::vector<const Fallback*> QuotedFallbacks(const Subject& subject);
// Shows the others. A log tells them of a whole process, and not of one network.
std::optional<Finding> CheckOtherFallbacks(const Process& process,
                                           const std::set<const Fallback*>& quoted);
std::optional<Finding> CheckLeftTheRuntime(const ProcessSubject& subject);
// What is done only once.
std::optional<Finding> CheckStartUp(const ProcessSubject& subject);
std::optional<Finding> CheckOnlyFirstInference(const Subject& subject);
// How to read a GPU's times.
std::optional<Finding> CheckGpuWait(const Subject& subject);
std::optional<Finding> CheckGpuTimes(const Subject& subject);
std::optional<Finding> CheckDeviceIdle(const Subject& subject);
// What the profile hides.
std::optional<Finding> CheckOpaqueLayers(const Subject& subject);
std::optional<Finding> CheckSumOfLayers(const Subject& subject);
std::optional<Finding> CheckUnlistedFirstInference(const Subject& subject);
// How it changes from one inference to the next.
std::optional<Finding> CheckInputSizes(const Subject& subject);
std::optional<Finding> CheckFirstInference(const Subject& subject);
std::optional<Finding> CheckOutliers(const Subject& subject);
std::optional<Finding> CheckDrift(const Subject& subject);

// Up to `most` of those that finished, evenly spread.
std::vector<const Inference*> SampleOf(const Model& model, std::span<const InferenceId> inferences,
                                       std::size_t most);
// Those that timed layers ran on.
std::vector<std::string> BackendsOfKind(const Subject& subject, BackendKind kind);
// 0 if there are none.
double MedianOf(std::vector<double> values);
// The median time for which an inference waits for the GPU.
double GpuWaitOf(const NetworkSummary& summary);
// "a", "a and b", "a, b and c".
std::string ListInWords(const std::vector<std::string>& items);

}  // namespace inferlap::findings
