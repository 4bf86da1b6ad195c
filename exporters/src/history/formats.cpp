#include <array>

#include "format_table.hpp"
#include "history/writers.hpp"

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
  return FormatNamed(HistoryFormats(), name);
}

const HistoryFormat* HistoryFormatForPath(std::string_view path) {
  return FormatForPath(HistoryFormats(), path);
}

}  // namespace inferlap
