#include "litert/lines.hpp"

#include <algorithm>
#include <cmath>

#include "tables/cells.hpp"

namespace inferlap::litert {

using namespace tables;

namespace {

std::optional<double> ParsePercentage(std::string_view cell) {
  return cell.ends_with('%') ? ParseNumber(cell.substr(0, cell.size() - 1)) : std::nullopt;
}

// In a CSV file, a name's commas were written as tabs.
std::string NameOfRow(std::string_view cell, const Columns& columns) {
  std::string name(cell);
  if (columns.separator != '\0') std::replace(name.begin(), name.end(), '\t', ',');
  return name;
}

// `before` ends with the cells of times, and `after` begins with the running sum of the shares.
std::optional<Row> ParseAroundShare(std::string_view before, std::string_view after,
                                    const Columns& columns) {
  const std::string separators =
      columns.separator == '\0' ? "" : std::string{columns.separator, '"'};
  const std::optional<double> share = ParsePercentage(TakeLastWord(before, separators));
  if (!share || !ParsePercentage(TakeFirstWord(after, separators))) return std::nullopt;
  Row row;
  row.call.mean = ParseTime(TakeLastWord(before, separators), kMilliseconds);
  for (int unused = columns.has_start ? 2 : 1; unused > 0; --unused) {
    if (!ParseNumber(TakeLastWord(before, separators))) return std::nullopt;
  }
  const bool has_memory = ParseNumber(TakeFirstWord(after, separators)).has_value();
  const std::optional<std::uint64_t> calls = ParseCount(TakeFirstWord(after, separators));
  if (!row.call.mean || !has_memory || !calls || *share < 0 || *share > 100.01) return std::nullopt;
  const auto trim = [&](std::string_view cell) {
    const std::string padding = " \t" + separators;
    cell.remove_prefix(std::min(cell.find_first_not_of(padding), cell.size()));
    return cell.substr(0, cell.find_last_not_of(padding) + 1);
  };
  // Where every row took no time, the shares are "nan".
  row.share = std::isnan(*share) ? 0 : std::abs(*share) / 100;
  row.times_called = *calls;
  row.type = trim(before);
  row.name = NameOfRow(trim(after), columns);
  return row;
}

}  // namespace

std::optional<Columns> ParseHeader(std::string_view line) {
  constexpr std::string_view kFirstTitle = "node type";
  std::size_t at = line.find(kFirstTitle);
  if (at == kNowhere) return std::nullopt;
  std::string_view rest = line.substr(at + kFirstTitle.size());
  if (!Contains(rest, "first") || !Contains(rest, "cdf%") || !Contains(rest, "times called")) {
    return std::nullopt;
  }
  const bool is_printed = Skip(rest, "]");
  if (at > 0 && (is_printed || Skip(rest, "\""))) --at;
  return Columns{text::LinePrefix(line.substr(0, at)), is_printed ? '\0' : rest.front(),
                 Contains(rest, "start")};
}

std::optional<Row> ParseRow(std::string_view line, const Columns& columns) {
  // Types and names may hold anything, so the cells are found from the two that end in "%".
  constexpr int kMostTries = 4;
  line = columns.prefix.Strip(line);
  std::size_t at = line.find('%');
  for (int tries = 0; tries < kMostTries && at != kNowhere; ++tries, at = line.find('%', at + 1)) {
    if (auto row = ParseAroundShare(line.substr(0, at + 1), line.substr(at + 1), columns))
      return row;
  }
  return std::nullopt;
}

std::optional<Row> ParseDelegateStatistic(std::string_view line) {
  Row row;
  row.total = ParseTime(TakeLastWord(line), kMicroseconds);
  row.call.max = ParseTime(TakeLastWord(line), kMicroseconds);
  row.call.min = ParseTime(TakeLastWord(line), kMicroseconds);
  row.call.mean = ParseTime(TakeLastWord(line), kMicroseconds);
  row.call.count = ParseCount(TakeLastWord(line));
  row.name = row.type = Trim(line);
  if (!row.total || !row.call.max || !row.call.min || !row.call.mean || !row.call.count) {
    return std::nullopt;
  }
  row.times_called = *row.call.count;
  return row;
}

Statistics ParseStatistics(std::string_view line, bool may_be_cut) {
  const auto time = [&](std::string_view label) {
    return ParseTime(NumberAfter(line, label), kMicroseconds);
  };
  Statistics series{.count = ParseCount(NumberAfter(line, "count="))};
  if (Contains(line, "std=")) {
    series.mean = time("avg=");
    series.min = time("min=");
    series.max = time("max=");
    if (!may_be_cut) series.stddev = time("std=");
    if (Contains(line, "p95=")) series.median = time("median=");
  } else if (Contains(line, "(all same)") || (series.count == 1U && !may_be_cut)) {
    series.mean = series.min = series.max = time("curr=");
  }
  return series;
}

}  // namespace inferlap::litert
