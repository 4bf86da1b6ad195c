// The single lines of benchmark_model's output. Cells may be set apart by tabs, spaces or commas.
#pragma once

#include <optional>
#include <string_view>

#include "inferlap/decoder/litert/profile.hpp"
#include "text/prefix.hpp"

namespace inferlap::litert {

// What a table's header tells of its rows.
struct Columns {
  text::LinePrefix prefix;
  char separator = '\0';  // Only in a CSV file.
  bool has_start = false;
};

// The header of "Run Order" and of the "Top by" tables, which is the same.
std::optional<Columns> ParseHeader(std::string_view line);
std::optional<Row> ParseRow(std::string_view line, const Columns& columns);
// A row of "Delegate Statistics", without its prefix.
std::optional<Row> ParseDelegateStatistic(std::string_view line);

// Such as "count=50 first=49 curr=32 min=31 max=66 avg=34.56 std=6", or one of its short forms.
// A line that is cut off gives no time.
tables::Statistics ParseStatistics(std::string_view line, bool may_be_cut);

}  // namespace inferlap::litert
