// Time in which nothing ran.
#pragma once

#include <algorithm>

#include "inferlap/model/model.hpp"

namespace inferlap {

// Measures how much of a window no span covers. Spans come by start, and may overlap.
class Coverage {
 public:
  explicit Coverage(Span window) : reached_(window.start), end_(window.End()) {}

  void Add(Span span) {
    if (!span.Finished()) return;
    gaps_ += std::clamp(span.start, reached_, end_) - reached_;
    reached_ = std::clamp(span.End(), reached_, end_);
  }
  [[nodiscard]] double Uncovered() const { return static_cast<double>(gaps_ + (end_ - reached_)); }

 private:
  Nanos reached_;
  Nanos end_;
  Nanos gaps_ = 0;
};

}  // namespace inferlap
