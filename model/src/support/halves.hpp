// Shares a long loop with the second core.
#pragma once

#include <cstddef>
#include <future>

namespace inferlap {

// Calls `work(0)` and `work(1)`, side by side if `size` items are worth a thread. Where no thread
// can be had, they run one after the other.
template <typename Work>
void InHalves(std::size_t size, Work work) {
  constexpr std::size_t kWorthAThread = 100'000;
  const std::launch how =
      size < kWorthAThread ? std::launch::deferred : std::launch::async | std::launch::deferred;
  std::future<void> second = std::async(how, [&] { work(std::size_t{1}); });
  work(std::size_t{0});
  second.get();
}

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
