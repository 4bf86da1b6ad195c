// Cuts a row of builds into pieces that are each level or sloped. The method is optimal
// partitioning: it finds the least sum of the squared errors and a penalty for each cut and slope.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "history/levels.hpp"

namespace inferlap::history {

struct Fitted {
  double value = 0;
  double variance = 0;
  std::size_t begin = 0;  // The piece that it lies in, as positions among the levels.
  std::size_t end = 0;
};

// Returns an entry for each level. A cut before the i-th level costs `cut_penalties[i]`, in squared
// standard errors.
std::vector<Fitted> FitPieces(std::span<const Level> levels, std::span<const double> cut_penalties,
                              double slope_penalty);

}  // namespace inferlap::history
