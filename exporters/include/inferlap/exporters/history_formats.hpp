// The formats in which a history, and the list of a store's builds, can be written.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/exporters/terminal.hpp"
#include "inferlap/model/history.hpp"

namespace inferlap {

struct HistoryStyle {
  // Each table shows this many rows, or all with 0. By default they show the newest changes, the
  // layers that changed and the slowest others. Formats for programs always show all.
  std::optional<std::size_t> top;
  Terminal terminal;
};

struct HistoryFormat {
  std::string_view name;
  std::string_view extension;  // The one that picks it, such as ".json".
  void (*write)(const History& history, const HistoryStyle& style, std::ostream& out);
};

std::span<const HistoryFormat> HistoryFormats();
// Each returns null if there is none.
const HistoryFormat* FindHistoryFormat(std::string_view name);
const HistoryFormat* HistoryFormatForPath(std::string_view path);

struct SeriesBuilds {
  std::string name;
  std::vector<Build> builds;
};

void WriteBuildTable(std::span<const SeriesBuilds> series, const Terminal& terminal,
                     std::ostream& out);
void WriteBuildJson(std::span<const SeriesBuilds> series, std::ostream& out);

}  // namespace inferlap
