// Which inferences and executions count towards statistics.
#pragma once

#include <cstdint>

#include "inferlap/model/summary.hpp"

namespace inferlap {

class Counted {
 public:
  // The summary need only hold each network's warm-up.
  Counted(const Model& model, const Summary& summary) {
    uses_.reserve(model.inferences.size());
    for (const Inference& inference : model.inferences) {
      const NetworkId network = inference.network;
      if (network && inference.number < summary.networks[network].warmup) {
        uses_.push_back(Use::kWarmUp);
      } else {
        uses_.push_back(network && inference.span.Finished() ? Use::kSample : Use::kExecutionsOnly);
      }
    }
  }

  // An execution that lost its inference cannot be told from the warm-up, and counts.
  bool operator()(InferenceId id) const { return !id || uses_[id] != Use::kWarmUp; }

  bool operator()(const Execution& execution) const {
    return execution.span.Finished() && execution.layer && (*this)(execution.inference);
  }

  // Whether the inference is one of those from which its network's statistics are taken.
  [[nodiscard]] bool IsSample(InferenceId id) const { return id && uses_[id] == Use::kSample; }

 private:
  enum class Use : std::uint8_t { kWarmUp, kExecutionsOnly, kSample };

  Table<Use, Inference> uses_;
};

}  // namespace inferlap
