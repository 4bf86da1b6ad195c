// Finds the inference that shows the order of a network's layers best.
#pragma once

#include <span>

#include "inferlap/model/model.hpp"

namespace inferlap::armnn {

// The executions of the first inference that has the most.
inline std::span<const Execution> FullestInference(const Model& model, const Network& network) {
  std::span<const Execution> fullest;
  for (const InferenceId id : network.inferences) {
    const std::span<const Execution> executions = model.ExecutionsOf(model.inferences[id]);
    if (executions.size() > fullest.size()) fullest = executions;
  }
  return fullest;
}

}  // namespace inferlap::armnn
