// Whether a name is one of a few.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace inferlap {

inline bool Among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

}  // namespace inferlap
