#include "tables/columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tables/cells.hpp"

namespace inferlap::tables {
namespace {

std::string NormalisedTitle(std::string_view title) {
  std::string normalised;
  for (const char c : title) {
    if (IsBlank(c) || c == '_') continue;
    normalised += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return normalised;
}

}  // namespace

void Titles::Add(std::string_view title) { titles_.push_back(NormalisedTitle(title)); }

std::size_t Titles::ColumnOf(std::string_view title) const {
  const auto found = std::find(titles_.begin(), titles_.end(), NormalisedTitle(title));
  return found == titles_.end() ? kNowhere : found - titles_.begin();
}

std::string_view Titles::CellOf(std::span<const std::string> row, std::string_view title) const {
  const std::size_t column = ColumnOf(title);
  return column < row.size() ? Trim(row[column]) : std::string_view();
}

std::optional<std::string> Titles::DescribeMissing(
    std::initializer_list<std::string_view> needed) const {
  for (const std::string_view title : needed) {
    if (!Has(title)) return fmt::format("has no column \"{}\"", title);
  }
  return std::nullopt;
}

CsvHeader::CsvHeader(std::string_view line, char separator, const CsvLayout& layout)
    : separator_(separator), runtime_separator_(layout.separator) {
  for (const std::string& title : SplitCells(line, separator)) Add(title);
  unquoted_column_ = ColumnOf(layout.unquoted_title);
  std::size_t column = 0;
  for (const std::string_view title : layout.titles) {
    if (title == layout.optional_title && !Has(title)) continue;
    if (ColumnOf(title) != column++) return;
  }
  if (column < Count() && !IsUntitled(column)) return;
  runtime_columns_ = column;
  while (column < Count() && IsUntitled(column)) ++column;
  end_of_overflow_ = column < Count() ? column : kNowhere;
}

std::optional<CsvHeader> CsvHeader::Parse(std::string_view line, const CsvLayout& layout) {
  constexpr std::size_t kLongestHeader = 1024;
  if (line.size() > kLongestHeader) return std::nullopt;
  // Every row comes this way too, and few of them are worth splitting.
  const std::string letters = NormalisedTitle(line);
  const auto has_half = [&](auto has) {
    const std::size_t found = std::count_if(layout.titles.begin(), layout.titles.end(), has);
    return 2 * found >= layout.titles.size();
  };
  if (!has_half(
          [&](std::string_view title) { return Contains(letters, NormalisedTitle(title)); })) {
    return std::nullopt;
  }
  for (const char separator : {';', ',', '\t'}) {
    CsvHeader header(line, separator, layout);
    if (has_half([&](std::string_view title) { return header.Has(title); })) return header;
  }
  return std::nullopt;
}

std::optional<std::vector<std::string>> CsvHeader::SplitRow(std::string_view line) const {
  std::vector<std::string> cells = SplitCells(line, separator_);
  if (!runtime_columns_) {
    if (cells.size() > Count()) return std::nullopt;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const bool overflows = IsUntitled(column) && !Trim(cells[column]).empty();
      if (overflows && column > unquoted_column_) return std::nullopt;
    }
    return cells;
  }
  cells.resize(std::min(cells.size(), end_of_overflow_));
  while (cells.size() > *runtime_columns_ && Trim(cells.back()).empty()) cells.pop_back();
  if (cells.size() <= *runtime_columns_) return cells;
  const auto name = cells.begin() + static_cast<std::ptrdiff_t>(unquoted_column_);
  const auto end_of_name = name + 1 + static_cast<std::ptrdiff_t>(cells.size() - *runtime_columns_);
  for (auto part = name + 1; part != end_of_name; ++part) (*name += runtime_separator_) += *part;
  cells.erase(name + 1, end_of_name);
  return cells;
}

std::vector<std::string_view> FirstLines(std::string_view head) {
  constexpr std::size_t kMostLines = 20;
  std::vector<std::string_view> lines;
  while (lines.size() < kMostLines && !head.empty()) {
    lines.push_back(TakeWhile(head, [](char c) { return c != '\n' && c != '\r'; }));
    TakeWhile(head, [](char c) { return c == '\n' || c == '\r'; });
  }
  return lines;
}

bool IsEmptyRow(std::string_view line) {
  return line.find_first_not_of("\";,\t ") == kNowhere || line.starts_with("```");
}

}  // namespace inferlap::tables
