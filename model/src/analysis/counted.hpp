// Which inferences and executions count towards statistics.
#pragma once

#include <cstdint>
#include <vector>

#include "inferlap/model/summary.hpp"

namespace inferlap {

class Counted {
 public:
  // The summary need only hold each network's warm-up.
  Counted(const Model& model, const Summary& summary) {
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

 private:
  std::vector<std::uint8_t> inferences_;
};

}  // namespace inferlap
