// Looks a name up in a list that is written as one string, which keeps long lists short.
#pragma once

#include <algorithm>
#include <string_view>

namespace inferlap::graph {

// Whether `word` is among `words`, which are separated by spaces.
inline bool HasWord(std::string_view words, std::string_view word) {
  while (!words.empty()) {
    const std::string_view first = words.substr(0, words.find(' '));
    if (first == word) return true;
    words.remove_prefix(std::min(first.size() + 1, words.size()));
  }
  return false;
}

}  // namespace inferlap::graph
