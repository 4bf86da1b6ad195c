// Chooses what to show of a run that is too long to show whole.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "inferlap/model/model.hpp"

namespace inferlap {

struct ThinningLimits {
  std::size_t inferences = 0;
  // Executions, kernel runs and overheads. Spans and events outside any inference count too.
  std::size_t spans = 0;
};

enum class InferenceDetail : std::uint8_t {
  kNone,
  kOutline,  // Its own start and duration.
  kFull,     // All that is inside it too.
};

struct Thinning {
  // Every inference, those most worth showing first: each network's first, and then its slowest
  // mixed with ones that are spread evenly over the run.
  std::vector<InferenceId> by_interest;
  Table<InferenceDetail, Inference> details;
  std::size_t outlined = 0;  // Inferences kept, those in full included.
  std::size_t full = 0;
  // Of the spans and events outside any inference, one in this many is kept.
  std::size_t loose_stride = 1;

  [[nodiscard]] bool KeepsAll() const { return full == details.size() && loose_stride == 1; }
};

// Inferences are kept whole or not at all. Both limits must be above 0.
Thinning Thin(const Model& model, const ThinningLimits& limits);

// The positions of at most `limit` samples, which must be 2 or more, in order. Each stretch of the
// run keeps its lowest and its highest, so that no peak is lost.
std::vector<std::size_t> ThinSamples(const Counter& counter, std::size_t limit);

}  // namespace inferlap
