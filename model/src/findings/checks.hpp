// The checks behind the findings, and what they share. Each looks at one network.
#pragma once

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
  // By layer, over the whole model: its position in its network, and whether it has GPU kernels.
  const Table<std::size_t, Layer>& positions;
  const std::vector<bool>& has_gpu_kernels;

  [[nodiscard]] const Layer& LayerOf(const LayerSummary& layer) const {
    return model.layers[layer.layer];
  }
};

// Where the time goes.
std::optional<Finding> CheckReferenceBackend(const Subject& subject);
std::optional<Finding> CheckDataMovement(const Subject& subject);
std::optional<Finding> CheckTimeBetweenWorkloads(const Subject& subject);
// The log's fallbacks that CheckReferenceBackend quotes, if it raises its finding.
std::vector<const Fallback*> QuotedFallbacks(const Subject& subject);
// Shows the others. A log tells them of a whole process, and not of one network.
std::optional<Finding> CheckOtherFallbacks(const Process& process,
                                           const std::set<const Fallback*>& quoted);
// How to read a GPU's times.
std::optional<Finding> CheckGpuWait(const Subject& subject);
std::optional<Finding> CheckGpuTimes(const Subject& subject);
// How it changes from one inference to the next.
std::optional<Finding> CheckFirstInference(const Subject& subject);
std::optional<Finding> CheckOutliers(const Subject& subject);
std::optional<Finding> CheckDrift(const Subject& subject);

// Up to `most` of those that finished, evenly spread.
std::vector<const Inference*> SampleOf(const Model& model, std::span<const InferenceId> inferences,
                                       std::size_t most);
// 0 if there are none.
double MedianOf(std::vector<double> values);
// The median time for which an inference waits for the GPU.
double GpuWaitOf(const NetworkSummary& summary);
// "a", "a and b", "a, b and c".
std::string ListInWords(const std::vector<std::string>& items);

}  // namespace inferlap::findings
