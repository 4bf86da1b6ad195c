#include "tables/cells.hpp"

#include <charconv>
#include <cmath>

namespace inferlap::tables {
namespace {

bool Separates(char c, std::string_view separators) {
  return IsBlank(c) || separators.find(c) != kNowhere;
}

std::optional<std::string> TakeQuotedCell(std::string_view& line, char separator) {
  const auto is_space = [](char c) { return c == ' '; };
  std::string_view rest = line;
  TakeWhile(rest, is_space);
  if (!Skip(rest, "\"")) return std::nullopt;
  std::string cell;
  while (true) {
    cell += TakeWhile(rest, [](char c) { return c != '"'; });
    if (!Skip(rest, "\"")) return std::nullopt;
    if (!Skip(rest, "\"")) break;
    cell += '"';
  }
  TakeWhile(rest, is_space);
  if (!rest.empty() && rest.front() != separator) return std::nullopt;
  line = rest;
  return cell;
}

}  // namespace

std::optional<double> ParseNumber(std::string_view cell) {
  cell = Trim(cell);
  double number = 0;
  const char* const end = cell.data() + cell.size();
  const auto [stop, failure] = std::from_chars(cell.data(), end, number);
  return failure == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

std::optional<std::uint64_t> ParseCount(std::string_view cell) {
  constexpr double kLargestCount = 1e15;
  const double number = ParseNumber(cell).value_or(-1);
  const bool is_count = number >= 0 && number <= kLargestCount && number == std::floor(number);
  return is_count ? std::optional(static_cast<std::uint64_t>(number)) : std::nullopt;
}

std::optional<double> TimeFrom(std::optional<double> number, double unit) {
  constexpr double kLongestTime = 1e15;  // Over eleven days.
  const double time = number.value_or(-1) * unit;
  return time >= 0 && time <= kLongestTime ? std::optional(std::abs(time)) : std::nullopt;
}

std::optional<double> ParseTime(std::string_view cell, double unit) {
  return TimeFrom(ParseNumber(cell), unit);
}

std::optional<std::string_view> After(std::string_view line, std::string_view label) {
  const std::size_t at = line.find(label);
  return at == kNowhere ? std::nullopt : std::optional(Trim(line.substr(at + label.size())));
}

std::string_view NumberAfter(std::string_view line, std::string_view label) {
  std::string_view rest = After(line, label).value_or("");
  return TakeWhile(
      rest, [](char c) { return IsDigit(c) || std::string_view(".e+-").find(c) != kNowhere; });
}

std::string_view TakeFirstWord(std::string_view& line, std::string_view separators) {
  TakeWhile(line, [&](char c) { return Separates(c, separators); });
  return TakeWhile(line, [&](char c) { return !Separates(c, separators); });
}

std::string_view TakeLastWord(std::string_view& line) {
  line = TrimRight(line);
  std::size_t start = line.size();
  while (start > 0 && !IsBlank(line[start - 1])) --start;
  const std::string_view word = line.substr(start);
  line.remove_suffix(word.size());
  return word;
}

std::vector<std::string> SplitCells(std::string_view line, char separator) {
  std::vector<std::string> cells;
  while (true) {
    std::optional<std::string> quoted = TakeQuotedCell(line, separator);
    cells.push_back(quoted ? std::move(*quoted)
                           : std::string(TakeWhile(line, [&](char c) { return c != separator; })));
    if (line.empty()) return cells;
    line.remove_prefix(1);
  }
}

std::string WithoutBlanks(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, IsBlank);
  return kept;
}

std::string FileNameOf(std::string_view path) {
  return std::string(path.substr(path.find_last_of("/\\") + 1));
}

}  // namespace inferlap::tables
