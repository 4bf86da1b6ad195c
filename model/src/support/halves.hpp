// Shares a long loop with the second core.
#pragma once

#include <cstddef>
#include <functional>

namespace inferlap {

// Calls `work(0)` and `work(1)`, side by side if `size` items are worth a thread. Where no thread
// can be had, they run one after the other.
void InHalves(std::size_t size, const std::function<void(std::size_t half)>& work);

// The first (0) or the second (1) half of a span.
template <typename Span>
Span HalfOf(Span rows, std::size_t half) {
  return half == 0 ? rows.first(rows.size() / 2) : rows.subspan(rows.size() / 2);
}

// The same, but neighbouring rows that have the same key stay in one half.
template <typename Span, typename KeyOf>
Span HalfOf(Span rows, std::size_t half, KeyOf key_of) {
  std::size_t middle = rows.size() / 2;
  while (middle > 0 && key_of(rows[middle - 1]) == key_of(rows[middle])) --middle;
  return half == 0 ? rows.first(middle) : rows.subspan(middle);
}

}  // namespace inferlap
