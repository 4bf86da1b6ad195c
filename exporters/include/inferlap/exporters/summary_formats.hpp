// The formats in which a summary can be written.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <span>
#include <string_view>

#include "inferlap/exporters/terminal.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap {

struct SummaryStyle {
  // Only this many of the costliest rows; 0 for all. By default, formats for people show 20 and
  // formats for programs show all.
  std::optional<std::size_t> top;
  Terminal terminal;
  // Only these layers, in the order of their ids. Formats for people then show all that is known.
  std::optional<std::vector<LayerId>> layers;
};

struct SummaryFormat {
  std::string_view name;
  void (*write)(const Model& model, const Summary& summary, const SummaryStyle& style,
                std::ostream& out);
  std::string_view extension = {};  // The one that picks it, such as ".json".
};

std::span<const SummaryFormat> SummaryFormats();
// Null if there is none.
const SummaryFormat* FindSummaryFormat(std::string_view name);
// By the extension, as in "summary.json.gz". The table, if that names no other.
const SummaryFormat& SummaryFormatForPath(std::string_view path);

// "layer", "operator", "backend", "kernel" or "module".
std::string_view NameOf(GroupBy by);

}  // namespace inferlap
