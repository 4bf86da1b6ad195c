// Parses single lines of benchmark_model's output, both as it is printed and as a CSV file has it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "inferlap/decoder/litert/profile.hpp"
#include "tables/columns.hpp"
#include "text/prefix.hpp"

namespace inferlap::litert {

// The header of a "Run Order" table, which says how to read its rows. The "Top by" tables have the
// same header.
class TableHeader {
 public:
  static std::optional<TableHeader> Parse(std::string_view line);

  // Why no row under this header can be read, in words that follow "line 7 ".
  [[nodiscard]] std::optional<std::string> Fault() const;
  [[nodiscard]] std::optional<Row> ParseRow(std::string_view line) const;
  // Whether a line that ParseRow refuses is a damaged row, and not another program's output.
  [[nodiscard]] bool LooksLikeRow(std::string_view line) const;
  // Whether the line is a row of a CSV file that CsvHeader::SplitRow refuses.
  [[nodiscard]] bool IsAmbiguous(std::string_view line) const;

 private:
  [[nodiscard]] std::optional<Row> ParsePrintedRow(std::string_view line) const;
  [[nodiscard]] std::optional<Row> RowOfCells(std::span<const std::string> cells) const;

  text::LinePrefix prefix_;
  tables::Titles titles_;
  std::optional<tables::CsvHeader> csv_;
};

// A row of "Delegate Statistics", without its prefix.
std::optional<Row> ParseDelegateStatistic(std::string_view line);

// Such as "count=50 first=49 curr=32 min=31 max=66 avg=34.56 std=6", or one of its short forms.
// A line that is cut off gives no time.
tables::Statistics ParseStatistics(std::string_view line, bool may_be_cut);

}  // namespace inferlap::litert
