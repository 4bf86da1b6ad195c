// Figures with their names, as they stand in the lines under a heading.
#pragma once

#include <fmt/format.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "inferlap/model/model.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap {

// "median 1.86 ms" and so on, for the times that are known.
inline std::vector<std::string> KnownTimes(
    std::initializer_list<std::pair<std::string_view, std::optional<double>>> times) {
  std::vector<std::string> figures;
  for (const auto& [name, time] : times) {
    if (time) figures.push_back(fmt::format("{} {}", name, FormatDuration(*time)));
  }
  return figures;
}

inline std::string PropertyWords(const Model& model, const Property& property) {
  return fmt::format("{} {}", model.text[property.key], model.text[property.value]);
}

}  // namespace inferlap
