// Sorting for rows that are usually in order already.
#pragma once

#include <algorithm>
#include <iterator>

namespace inferlap {

template <typename Rows, typename Less>
void SortIfNeeded(Rows&& rows, Less less) {
  if (!std::is_sorted(std::begin(rows), std::end(rows), less)) {
    std::sort(std::begin(rows), std::end(rows), less);
  }
}

template <typename Rows, typename Less>
void StableSortIfNeeded(Rows&& rows, Less less) {
  if (!std::is_sorted(std::begin(rows), std::end(rows), less)) {
    std::stable_sort(std::begin(rows), std::end(rows), less);
  }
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
