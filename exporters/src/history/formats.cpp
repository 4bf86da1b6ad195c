#include <algorithm>
#include <array>

#include "history/writers.hpp"
#include "text/extension.hpp"

namespace inferlap {

std::span<const HistoryFormat> HistoryFormats() {
  static constexpr std::array kFormats = {
      HistoryFormat{"table", ".txt", history::WriteTable},
      HistoryFormat{"json", ".json", history::WriteJson},
      HistoryFormat{"csv", ".csv", history::WriteCsv},
      HistoryFormat{"markdown", ".md", history::WriteMarkdown},
      HistoryFormat{"html", ".html", history::WritePage},
  };
  return kFormats;
}

const HistoryFormat* FindHistoryFormat(std::string_view name) {
  const auto found = std::ranges::find(HistoryFormats(), name, &HistoryFormat::name);
  return found == HistoryFormats().end() ? nullptr : &*found;
}

const HistoryFormat* HistoryFormatForPath(std::string_view path) {
  const std::string extension = ExtensionOf(path);
  const auto found = std::ranges::find(HistoryFormats(), extension, &HistoryFormat::extension);
  return found == HistoryFormats().end() ? nullptr : &*found;
}

}  // namespace inferlap
