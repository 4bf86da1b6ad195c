// What tables of layers, modules and builds have in common.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace inferlap {

// What a table for people shows without --top.
inline constexpr std::size_t kUsualRows = 20;
inline constexpr std::size_t kShareBarWidth = 12;
inline constexpr std::string_view kWholeInference = "whole inference";

// How many of `rows` a limit of `top` lets through. A limit of 0 lets all through.
constexpr std::size_t RowsShown(std::size_t rows, std::size_t top) {
  return top == 0 ? rows : std::min(rows, top);
}

// Stands under a table that lacks the `hidden` rows, such as "12 more layers".
inline std::string HiddenRowsNote(const std::string& hidden) {
  return "… " + hidden + " (--top 0 shows all)";
}

// What stands before the name of a row that lies inside so many others.
inline std::string Indent(std::size_t depth) {
  std::string indent;
  for (std::size_t i = 0; i < depth; ++i) indent += i + 1 < depth ? "· " : "└ ";
  return indent;
}

}  // namespace inferlap
