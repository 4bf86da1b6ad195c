// Reads benchmark_app's CSV files: the counters, sorted or not, and benchmark_report.csv.
#include <algorithm>
#include <array>

#include "inferlap/decoder/openvino/profile.hpp"
#include "openvino/parts.hpp"
#include "tables/cells.hpp"
#include "tables/columns.hpp"
#include "tables/readers.hpp"

namespace inferlap::openvino {

using namespace tables;

namespace {

constexpr auto kCounterTitles = std::to_array<std::string_view>(
    {"layerName", "execStatus", "layerType", "execType", "realTime (ms)", "cpuTime (ms)", "%"});

std::optional<CsvHeader> ParseCountersHeader(std::string_view line) {
  return CsvHeader::Parse(line, {';', kCounterTitles, "layerName", "%"});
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
    // This also skips the lone quote that is left by the line break in Python's last title.
    if (IsEmptyRow(line)) return;
    if (std::optional<CsvHeader> header = ParseCountersHeader(line)) {
      EndTable(Problem::kDamagedProfile);
      profile_.found = true;
      if (const auto missing =
              header->DescribeMissing({"layerName", "execStatus", "realTime (ms)"})) {
        return NoteLine(Problem::kDamagedProfile, *missing);
      }
      ChargeRow(sizeof(Counters));
      benchmark_.tables.push_back({Offset()});
      benchmark_.is_sorted = Contains(line, "%");
      header_ = std::move(header);
    } else if (IsReportSection(line)) {
      EndTable(Problem::kDamagedProfile);
      in_report_ = profile_.found = true;
    } else if (header_) {
      ReadRow(line, *header_);
    } else if (in_report_) {
      ReadEntry(line);
    }
  }

  void End() override {
    EndTable(Problem::kCutOff);
    if (in_report_ && !has_throughput_)
      NoteLine(Problem::kCutOff, "is the last, but the report has not ended");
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

  void ReadRow(std::string_view line, const CsvHeader& header) {
    const std::optional<std::vector<std::string>> cells = header.SplitRow(line);
    if (!cells) return NoteLine(Problem::kDamagedProfile, kAmbiguousRow);
    const auto cell = [&](std::string_view title) { return header.CellOf(*cells, title); };
    const auto time = [&](std::string_view title) {
      return ParseTime(WithDecimalPoint(cell(title)), kMilliseconds);
    };
    Counters& table = benchmark_.tables.back();
    std::string_view status_cell = cell("execStatus");
    const std::optional<std::string> status = TakeStatus(status_cell);
    const std::optional<double> real_time = time("realTime (ms)");
    const bool is_complete =
        !LineMayBeCut() || cells->size() > header.ColumnOf("realTime (ms)") + 1;
    if (status && real_time && is_complete) {
      ChargeRow(sizeof(Row) + line.size());
      table.rows.push_back({Offset(), std::string(cell("layerName")), *status,
                            std::string(cell("layerType")), std::string(cell("execType")),
                            *real_time, time("cpuTime (ms)")});
    } else if (!status && cell("layerName") == "Total" && is_complete) {
      table.total = real_time;
    } else if (cell("layerName").starts_with("Total time:") && Contains(line, "milli")) {
      table.total = ParseTime(NumberAfter(line, "Total time:"), kMilliseconds);
    } else if (!cell("layerName").starts_with("Total CPU time") && (!table.total || status)) {
      NoteBadRow();
    }
  }

  void EndTable(Problem if_unfinished) {
    if (!header_) return;
    header_.reset();
    Counters& table = benchmark_.tables.back();
    if (!table.total) NoteLine(if_unfinished, "ends a table that has no row of totals");
    if (const auto fault = CheckTotal(table)) {
      NoteLine(Problem::kDamagedProfile, "ends a table that " + *fault);
    }
  }

  Profile& profile_;
  Benchmark& benchmark_;
  std::optional<CsvHeader> header_;  // It is set while a table is being read.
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
