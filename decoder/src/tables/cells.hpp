// The cells of a printed table or a CSV file, and the numbers in them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/text.hpp"

namespace inferlap::tables {

using text::Contains;
using text::IsBlank;
using text::IsDigit;
using text::kNowhere;
using text::Skip;
using text::TakeWhile;
using text::Trim;
using text::TrimLeft;
using text::TrimRight;

inline constexpr double kMicroseconds = 1e3;
inline constexpr double kMilliseconds = 1e6;
inline constexpr double kSeconds = 1e9;

// These three read all of a cell, but for blanks around it. A number may be "nan".
std::optional<double> ParseNumber(std::string_view cell);
std::optional<std::uint64_t> ParseCount(std::string_view cell);
// In nanoseconds. It is not negative, and small enough that sums of times stay in range.
std::optional<double> ParseTime(std::string_view cell, double unit);
std::optional<double> TimeFrom(std::optional<double> number, double unit);

// All that follows the first `label`, without blanks around it.
std::optional<std::string_view> After(std::string_view line, std::string_view label);
// The characters there that can be part of a number. It is empty without the label.
std::string_view NumberAfter(std::string_view line, std::string_view label);

// These remove and return a word. Blanks and the characters of `separators` stand between words.
std::string_view TakeFirstWord(std::string_view& line, std::string_view separators = {});
std::string_view TakeLastWord(std::string_view& line, std::string_view separators = {});

// Runtimes quote nothing, but a spreadsheet that saved the file again does. So a cell counts as
// quoted only if its quotes are in order.
std::vector<std::string> SplitCells(std::string_view line, char separator);

// Puts the `more` cells that follow one back into it.
void JoinCells(std::vector<std::string>& cells, std::size_t column, std::size_t more,
               char separator);

// A CSV file's header, which a spreadsheet may have given another separator or another order.
struct CsvHeader {
  char separator = ',';
  std::vector<std::string> titles;

  // kNowhere if there is none. Capitals make no difference.
  [[nodiscard]] std::size_t ColumnOf(std::string_view title) const;
};
// The line as a header, if it has both titles.
std::optional<CsvHeader> ParseCsvHeader(std::string_view line, std::string_view one,
                                        std::string_view other);
// The first few lines, since a title may have been put above the table.
std::vector<std::string_view> FirstLines(std::string_view head);
// A row of empty cells, or the fence around a table that was pasted from Markdown.
bool IsEmptyRow(std::string_view line);

// The last part of a path.
std::string FileNameOf(std::string_view path);

}  // namespace inferlap::tables
