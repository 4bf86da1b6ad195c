// Reads benchmark_app's CSV files: the counters, sorted or not, and benchmark_report.csv.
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

std::optional<CsvColumns> ParseCountersHeader(std::string_view line) {
  const std::optional<CsvHeader> header = ParseCsvHeader(line, "layerName", "execStatus");
  if (!header) return std::nullopt;
  return CsvColumns{header->separator,
                    header->ColumnOf("layerName"),
                    header->ColumnOf("execStatus"),
                    header->ColumnOf("layerType"),
                    header->ColumnOf("execType"),
                    header->ColumnOf("realTime (ms)"),
                    header->ColumnOf("cpuTime (ms)"),
                    Contains(line, "%")};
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
    if (IsEmptyRow(line)) return;
    if (std::optional<CsvColumns> columns = ParseCountersHeader(line)) {
      EndTable(Problem::kDamagedProfile);
      if (columns->real_time == kNowhere) {
        NoteLine(Problem::kDamagedProfile, "has no column \"realTime (ms)\"");
      }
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
    const bool is_complete = !LineMayBeCut() || cells.size() > columns.real_time + 1;
    if (status && real_time && is_complete) {
      ChargeRow(sizeof(Row) + line.size());
      table.rows.push_back({Offset(), std::string(cell(columns.name)), *status,
                            std::string(cell(columns.type)), std::string(cell(columns.kernel)),
                            *real_time, time(columns.cpu_time)});
    } else if (!status && cell(columns.name) == "Total" && is_complete) {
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
    if (status != cells.end()) JoinCells(cells, columns.name, status - name - 1, columns.separator);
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
  const std::vector<std::string_view> lines = FirstLines(AsText(head));
  return std::any_of(lines.begin(), lines.end(), [&](std::string_view line) {
    return ParseCountersHeader(line) ||
           (IsReportSection(line) && Contains(AsText(head), "topology"));
  });
}

}  // namespace inferlap::openvino
