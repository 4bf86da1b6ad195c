// Cuts a row of builds into pieces that are each level or sloped, with as few cuts and slopes as
// explain it. This is optimal partitioning: the least sum of squared errors and penalties.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "history/levels.hpp"

namespace inferlap::history {

struct Fitted {
  double value = 0;
  double variance = 0;
  std::size_t begin = 0;  // Of its piece, as positions among the levels.
  std::size_t end = 0;
};

// One for each level. A cut before the i-th costs `cut_penalties[i]`, in squared standard errors.
std::vector<Fitted> FitPieces(std::span<const Level> levels, std::span<const double> cut_penalties,
                              double slope_penalty);

}  // namespace inferlap::history
