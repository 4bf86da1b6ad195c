// Reads benchmark_app's CSV files: the counters, sorted or not, and benchmark_report.csv.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "inferlap/decoder/openvino/profile.hpp"
#include "openvino/parts.hpp"
#include "tables/cells.hpp"
#include "tables/readers.hpp"

namespace inferlap::openvino {

using namespace tables;

namespace {

struct CsvColumns {
  char separator = ';';
  std::size_t name = 0;
  std::size_t status = 0;
  std::size_t type = 0;
  std::size_t kernel = 0;
  std::size_t real_time = 0;
  std::size_t cpu_time = 0;
  bool has_share = false;
};

std::optional<CsvColumns> ParseCsvHeader(std::string_view line) {
  if (!Contains(line, "layerName") || !Contains(line, "realTime")) return std::nullopt;
  for (const char separator : {';', ',', '\t'}) {
    const std::vector<std::string> cells = SplitCells(line, separator);
    const auto column = [&](std::string_view title) -> std::size_t {
      const auto is_it = [&](const std::string& cell) { return Trim(cell) == title; };
      const auto found = std::find_if(cells.begin(), cells.end(), is_it);
      return found == cells.end() ? kNowhere : found - cells.begin();
    };
    const CsvColumns columns{
        separator,          column("layerName"),     column("execStatus"),   column("layerType"),
        column("execType"), column("realTime (ms)"), column("cpuTime (ms)"), Contains(line, "%")};
    if (std::max({columns.name, columns.status, columns.real_time}) != kNowhere) return columns;
  }
  return std::nullopt;
}

// A spreadsheet may have written decimal commas. The table's total shows if that was misread.
std::string WithDecimalPoint(std::string_view cell) {
  std::string number(Trim(cell));
  std::replace(number.begin(), number.end(), ',', '.');
  return number;
}

bool IsReportSection(std::string_view line) {
  line = line.substr(0, line.find_last_not_of("\";,\t ") + 1);
  Skip(line, "\"");
  return line == "Command line parameters" || line == "Configuration setup" ||
         line == "Execution results";
}

class CountersCsvReader final : public LineReader {
 public:
  CountersCsvReader(Profile& profile, const Limits& limits)
      : LineReader(profile, limits, {}),
        profile_(profile),
        benchmark_(profile.benchmarks.emplace_back()) {}

 private:
  [[nodiscard]] bool InTable() const override { return true; }

  void Read(std::string_view line) override {
    // Empty rows, and the end of the line break that Python puts in its last title.
    if (line.find_first_not_of("\";,\t ") == kNowhere) return;
    if (std::optional<CsvColumns> columns = ParseCsvHeader(line)) {
      EndTable(Problem::kDamagedProfile);
      ChargeRow(sizeof(Counters));
      benchmark_.tables.push_back({Offset()});
      benchmark_.is_sorted = columns->has_share;
      columns_ = columns;
      profile_.found = true;
    } else if (IsReportSection(line)) {
      EndTable(Problem::kDamagedProfile);
      in_report_ = profile_.found = true;
    } else if (columns_) {
      ReadRow(line, *columns_);
    } else if (in_report_) {
      ReadEntry(line);
    }
  }

  void End() override {
    EndTable(Problem::kCutOff);
    if (in_report_ && !has_throughput_)
      NoteLine(Problem::kCutOff, "is the last of a report that does not end");
  }

  void ReadEntry(std::string_view line) {
    const std::size_t at = line.find_first_of(";,\t");
    if (at == kNowhere) return;
    const std::vector<std::string> cells = SplitCells(line, line[at]);
    has_throughput_ = has_throughput_ || cells[0] == "throughput";
    if (cells.size() < 2 || LineMayBeCut()) return;
    const std::string number = WithDecimalPoint(cells[1]);
    ReadReportEntry(Trim(cells[0]), ParseNumber(number) ? number : Trim(cells[1]),
                    benchmark_.facts);
  }

  void ReadRow(std::string_view line, const CsvColumns& columns) {
    std::vector<std::string> cells = SplitCells(line, columns.separator);
    JoinName(cells, columns);
    const auto cell = [&](std::size_t column) {
      return column < cells.size() ? Trim(cells[column]) : std::string_view();
    };
    const auto time = [&](std::size_t column) {
      return ParseTime(WithDecimalPoint(cell(column)), kMilliseconds);
    };
    Counters& table = benchmark_.tables.back();
    std::string_view status_cell = cell(columns.status);
    const std::optional<std::string> status = TakeStatus(status_cell);
    const std::optional<double> real_time = time(columns.real_time);
    if (status && real_time && (!LineMayBeCut() || !cell(columns.real_time + 1).empty())) {
      ChargeRow(sizeof(Row) + line.size());
      table.rows.push_back({Offset(), std::string(cell(columns.name)), *status,
                            std::string(cell(columns.type)), std::string(cell(columns.kernel)),
                            *real_time, time(columns.cpu_time)});
    } else if (!status && cell(columns.name) == "Total" && !cell(columns.cpu_time).empty()) {
      table.total = real_time;
    } else if (cell(0).starts_with("Total time:") && Contains(line, "milli")) {
      table.total = ParseTime(NumberAfter(line, "Total time:"), kMilliseconds);
    } else if (!cell(0).starts_with("Total CPU time") && (!table.total || status)) {
      NoteBadRow();
    }
  }

  // Nothing is quoted, so a separator in a name moves the later cells to the right.
  static void JoinName(std::vector<std::string>& cells, const CsvColumns& columns) {
    if (columns.status != columns.name + 1 || columns.status >= cells.size()) return;
    const auto name = cells.begin() + static_cast<std::ptrdiff_t>(columns.name);
    const auto status = std::find_if(name + 1, cells.end(), [](const std::string& cell) {
      std::string_view rest = Trim(cell);
      return TakeStatus(rest) && rest.empty();
    });
    if (status == cells.end()) return;
    *name = fmt::to_string(fmt::join(name, status, std::string_view(&columns.separator, 1)));
    cells.erase(name + 1, status);
  }

  void EndTable(Problem if_unfinished) {
    if (!columns_) return;
    columns_.reset();
    Counters& table = benchmark_.tables.back();
    if (!table.total) NoteLine(if_unfinished, "ends a table that has no row of totals");
    if (const auto fault = CheckTotal(table)) {
      NoteLine(Problem::kDamagedProfile, "ends a table that " + *fault);
    }
  }

  Profile& profile_;
  Benchmark& benchmark_;
  std::optional<CsvColumns> columns_;  // While in a table.
  bool in_report_ = false;
  bool has_throughput_ = false;
};

}  // namespace

std::unique_ptr<Reader> NewCsvReader(Profile& profile, const Limits& limits) {
  return std::make_unique<CountersCsvReader>(profile, limits);
}

bool BeginsLikeCsv(Bytes head) {
  // A title may have been put above the table.
  constexpr int kMostLines = 20;
  std::string_view rest = AsText(head);
  for (int lines = 0; lines < kMostLines && !rest.empty(); ++lines) {
    TakeWhile(rest, [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line = TakeWhile(rest, [](char c) { return c != '\n' && c != '\r'; });
    if (ParseCsvHeader(line)) return true;
    if (IsReportSection(line)) return Contains(rest, "topology") || Contains(rest, "latency");
  }
  return false;
}

}  // namespace inferlap::openvino
