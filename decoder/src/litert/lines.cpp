#include "litert/lines.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "tables/cells.hpp"

namespace inferlap::litert {

using namespace tables;

namespace {

std::optional<double> ParsePercentage(std::string_view cell) {
  return cell.ends_with('%') ? ParseNumber(cell.substr(0, cell.size() - 1)) : std::nullopt;
}

constexpr std::string_view kTypeTitle = "node type";
constexpr auto kRunOrderTitles = std::to_array<std::string_view>(
    {kTypeTitle, "start", "first", "avg_ms", "%", "cdf%", "mem KB", "times called", "name"});
constexpr CsvLayout kRunOrderLayout{',', kRunOrderTitles, kTypeTitle, "start"};

// A printed header has each title in square brackets.
Titles BracketedTitles(std::string_view line) {
  Titles titles;
  while (Skip(line, "[")) {
    titles.Add(TakeWhile(line, [](char c) { return c != ']'; }));
    Skip(line, "]");
    line = TrimLeft(line);
  }
  return titles;
}

}  // namespace

std::optional<TableHeader> TableHeader::Parse(std::string_view line) {
  const std::size_t at = line.find(kTypeTitle);
  if (at == kNowhere) return std::nullopt;
  const char before = at > 0 ? line[at - 1] : ' ';
  const std::size_t start = before == '[' || before == '"' ? at - 1 : at;
  TableHeader header;
  header.prefix_ = text::LinePrefix(line.substr(0, start));
  if (before == '[') {
    header.titles_ = BracketedTitles(line.substr(start));
    if (!header.titles_.Has("first") && !header.titles_.Has("cdf%")) return std::nullopt;
  } else {
    // What comes before the type is either other columns or a logger's prefix.
    header.csv_ = CsvHeader::Parse(line, kRunOrderLayout);
    if (header.csv_ && header.csv_->Has(kTypeTitle)) {
      header.prefix_ = {};
    } else {
      header.csv_ = CsvHeader::Parse(line.substr(start), kRunOrderLayout);
    }
    if (!header.csv_) return std::nullopt;
    header.titles_ = static_cast<const Titles&>(*header.csv_);
  }
  // The summary by node type has many of the same titles.
  if (header.titles_.Has("avg %")) return std::nullopt;
  return header;
}

std::optional<std::string> TableHeader::Fault() const {
  auto missing = titles_.DescribeMissing({"avg ms", "%", "times called", "name"});
  if (missing || csv_ || titles_.ColumnOf("name") + 1 == titles_.Count()) return missing;
  return "has a column after \"[Name]\", whose cells cannot be told apart from the names";
}

std::optional<Row> TableHeader::ParseRow(std::string_view line) const {
  // In a printed table, what passed for a prefix may be the title of an added column.
  if (prefix_.IsMissingFrom(line)) return std::nullopt;
  line = prefix_.Strip(line);
  if (!csv_) return ParsePrintedRow(line);
  const std::optional<std::vector<std::string>> cells = csv_->SplitRow(line);
  std::optional<Row> row = cells ? RowOfCells(*cells) : std::nullopt;
  // LiteRT writes the commas in a name as tabs.
  if (row) std::replace(row->name.begin(), row->name.end(), '\t', ',');
  return row;
}

bool TableHeader::LooksLikeRow(std::string_view line) const {
  const auto percent_signs = std::count(line.begin(), line.end(), '%');
  return csv_ ? percent_signs > 0 : percent_signs >= 2 && Contains(line, "0.");
}

bool TableHeader::IsAmbiguous(std::string_view line) const {
  return csv_ && !csv_->SplitRow(prefix_.Strip(line));
}

// Blanks separate the cells, but the type and the name contain blanks too. So the numbers between
// them are counted outwards from the share, which is one of the first words that end in "%".
std::optional<Row> TableHeader::ParsePrintedRow(std::string_view line) const {
  constexpr int kMostTries = 4;
  const std::size_t share = titles_.ColumnOf("%");
  if (share == kNowhere) return std::nullopt;
  std::size_t at = line.find('%');
  for (int tries = 0; tries < kMostTries && at != kNowhere; ++tries, at = line.find('%', at + 1)) {
    std::string_view before = line.substr(0, at + 1);
    std::string_view after = line.substr(at + 1);
    std::vector<std::string> cells(titles_.Count());
    for (std::size_t i = share; i > 0; --i) cells[i] = TakeLastWord(before);
    for (std::size_t i = share + 1; i + 1 < cells.size(); ++i) cells[i] = TakeFirstWord(after);
    cells.front() = before;
    cells.back() = after;
    const auto is_number = [](const std::string& cell) {
      return ParseNumber(cell) || ParsePercentage(cell);
    };
    if (!std::all_of(cells.begin() + 1, cells.end() - 1, is_number)) continue;
    if (std::optional<Row> row = RowOfCells(cells)) return row;
  }
  return std::nullopt;
}

std::optional<Row> TableHeader::RowOfCells(std::span<const std::string> cells) const {
  const auto cell = [&](std::string_view title) { return titles_.CellOf(cells, title); };
  // These columns are not used, but text in one of them shows that the row has shifted.
  for (const std::string_view title : {"start", "first", "mem KB"}) {
    if (titles_.Has(title) && !ParseNumber(cell(title))) return std::nullopt;
  }
  if (titles_.Has("cdf%") && !ParsePercentage(cell("cdf%"))) return std::nullopt;
  const std::optional<double> mean = ParseTime(cell("avg ms"), kMilliseconds);
  const std::optional<double> share = ParsePercentage(cell("%"));
  const std::optional<std::uint64_t> calls = ParseCount(cell("times called"));
  if (!mean || !share || !calls || *share < 0 || *share > 100.01) return std::nullopt;
  return Row{.type = std::string(cell(kTypeTitle)),
             .name = std::string(cell("name")),
             .times_called = *calls,
             .call = {.mean = mean},
             // Where every row took no time, the shares are "nan".
             .share = std::isnan(*share) ? 0 : std::abs(*share) / 100};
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
