// Adds up the kernel runs of each execution or inference.
#pragma once

#include <algorithm>
#include <span>

#include "inferlap/model/model.hpp"
#include "support/halves.hpp"

namespace inferlap {

// Adds up neighbouring rows of the same key in one half, and passes each key and its sum on.
template <typename KeyOf, typename Emit>
void SumNeighbours(std::span<const KernelRun> all, std::size_t half, KeyOf key_of, Emit emit) {
  const std::span rows = HalfOf(all, half, key_of);
  for (auto row = rows.begin(); row != rows.end();) {
    const auto key = key_of(*row);
    Nanos sum = 0;
    for (; row != rows.end() && key_of(*row) == key; ++row) {
      sum = std::min(sum + std::max<Nanos>(row->span.duration, 0), kMaxTime);
    }
    emit(key, sum);
  }
}

}  // namespace inferlap
