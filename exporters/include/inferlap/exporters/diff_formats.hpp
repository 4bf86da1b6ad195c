// The formats in which a comparison can be written.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <span>
#include <string_view>

#include "inferlap/exporters/terminal.hpp"
#include "inferlap/model/comparison.hpp"

namespace inferlap {

struct DiffStyle {
  // Tables show this many layers of a network, or all with 0. By default they show those that
  // changed and a few others. Formats for programs always show all.
  std::optional<std::size_t> top;
  Terminal terminal;
};

struct DiffFormat {
  std::string_view name;
  std::string_view extension;  // The one that picks it, such as ".json".
  void (*write)(const Comparison& comparison, const DiffStyle& style, std::ostream& out);
};

std::span<const DiffFormat> DiffFormats();
// Each returns null if there is none.
const DiffFormat* FindDiffFormat(std::string_view name);
const DiffFormat* DiffFormatForPath(std::string_view path);

}  // namespace inferlap
