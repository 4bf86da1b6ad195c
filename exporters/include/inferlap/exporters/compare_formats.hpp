// The formats in which profiles can be written side by side.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <span>
#include <string_view>

#include "inferlap/exporters/terminal.hpp"
#include "inferlap/model/side_by_side.hpp"

namespace inferlap {

struct CompareStyle {
  // Only this many of the costliest rows; 0 for all. By default the table and Markdown show 20.
  std::optional<std::size_t> top;
  Terminal terminal;
};

struct CompareFormat {
  std::string_view name;
  std::string_view extension;  // The one that picks it, such as ".json".
  void (*write)(const SideBySide& table, const CompareStyle& style, std::ostream& out);
};

std::span<const CompareFormat> CompareFormats();
// The one of that name. Without a name it goes by the path's extension, and else is the table.
const CompareFormat& ChooseCompareFormat(std::string_view name, std::string_view path);

}  // namespace inferlap
