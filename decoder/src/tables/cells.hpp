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

// These three accept only a cell that is all number, apart from blanks. A number may be "nan".
std::optional<double> ParseNumber(std::string_view cell);
std::optional<std::uint64_t> ParseCount(std::string_view cell);
// The time is in nanoseconds. It is not negative, and is small enough that sums stay in range.
std::optional<double> ParseTime(std::string_view cell, double unit);
std::optional<double> TimeFrom(std::optional<double> number, double unit);

// Everything that follows the first `label`, without blanks around it.
std::optional<std::string_view> After(std::string_view line, std::string_view label);
// The number that follows the first `label`, as text. It is empty if the label is missing.
std::string_view NumberAfter(std::string_view line, std::string_view label);

// These remove and return a word. Blanks and the characters of `separators` stand between words.
std::string_view TakeFirstWord(std::string_view& line, std::string_view separators = {});
std::string_view TakeLastWord(std::string_view& line);

// Runtimes quote nothing, but a spreadsheet that saved the file again does. So a cell counts as
// quoted only if its quotes are in order.
std::vector<std::string> SplitCells(std::string_view line, char separator);

std::string WithoutBlanks(std::string_view text);
// The last part of a path.
std::string FileNameOf(std::string_view path);

}  // namespace inferlap::tables
