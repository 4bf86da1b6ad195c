// Sorts that cost little where the rows are in order already, as they usually are.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <vector>

namespace inferlap {

template <typename Rows, typename Less>
void SortIfNeeded(Rows&& rows, Less less) {
  if (!std::is_sorted(std::begin(rows), std::end(rows), less)) {
    std::sort(std::begin(rows), std::end(rows), less);
  }
}

// The positions from 0 up to `count`, in the order that `less` gives them. Equal ones keep theirs.
std::vector<std::size_t> SortedPositions(std::size_t count,
                                         const std::function<bool(std::size_t, std::size_t)>& less);

// As std::stable_sort, but all callers share one sort, which keeps compiling quick. It is slower on
// rows that are out of order, and copies them once.
template <typename Rows, typename Less = std::less<>>
void StableSort(Rows&& rows, Less less = {}) {
  const auto first = std::begin(rows);
  if (std::is_sorted(first, std::end(rows), less)) return;
  const auto row_less = [&](std::size_t a, std::size_t b) { return less(first[a], first[b]); };
  std::vector<std::iter_value_t<decltype(first)>> sorted;
  sorted.reserve(std::size(rows));
  for (const std::size_t position : SortedPositions(std::size(rows), row_less)) {
    sorted.push_back(std::move(first[position]));
  }
  std::move(sorted.begin(), sorted.end(), first);
}

// Sorts by the value of `key_of`, and keeps the first of each run of equal keys.
template <typename Rows, typename KeyOf>
void SortUnique(Rows& rows, KeyOf key_of) {
  const auto not_before = [&](const auto& a, const auto& b) { return !(key_of(a) < key_of(b)); };
  const auto before = [&](const auto& a, const auto& b) { return key_of(a) < key_of(b); };
  const auto last_sound = std::adjacent_find(rows.begin(), rows.end(), not_before);
  if (last_sound == rows.end()) return;
  std::stable_sort(last_sound + 1, rows.end(), before);
  std::inplace_merge(rows.begin(), last_sound + 1, rows.end(), before);
  rows.erase(std::unique(rows.begin(), rows.end(), not_before), rows.end());
}

}  // namespace inferlap
