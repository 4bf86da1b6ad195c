// Which inferences and executions count towards statistics.
#pragma once

#include <cstdint>
#include <vector>

#include "inferlap/model/summary.hpp"

namespace inferlap {

class Counted {
 public:
  // The summary need only hold each network's warm-up.
  Counted(const Model& model, const Summary& summary) : model_(model) {
    inferences_.reserve(model.inferences.size());
    for (const Inference& inference : model.inferences) {
      const bool warm =
          !inference.network || inference.number >= summary.networks[inference.network].warmup;
      inferences_.push_back(warm ? 1 : 0);
    }
  }

  // An execution that lost its inference cannot be told from the warm-up, and counts.
  bool operator()(InferenceId id) const { return !id || inferences_[id.index] != 0; }

  bool operator()(const Execution& execution) const {
    return execution.span.Finished() && execution.layer && (*this)(execution.inference);
  }

  // Whether it is one of those that its network's statistics are of.
  [[nodiscard]] bool IsSample(const Inference& inference) const {
    return inference.network && inference.span.Finished() &&
           (*this)(model_.inferences.IdOf(inference));
  }

 private:
  const Model& model_;
  std::vector<std::uint8_t> inferences_;
};

}  // namespace inferlap
