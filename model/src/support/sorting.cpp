#include "support/sorting.hpp"

#include <numeric>

namespace inferlap {

std::vector<std::size_t> SortedPositions(
    std::size_t count, const std::function<bool(std::size_t, std::size_t)>& less) {
  std::vector<std::size_t> positions(count);
  std::iota(positions.begin(), positions.end(), 0);
  std::stable_sort(positions.begin(), positions.end(),
                   [&](std::size_t a, std::size_t b) { return less(a, b); });
  return positions;
}

}  // namespace inferlap
