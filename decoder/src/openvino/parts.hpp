// What benchmark_app's log, CSV files and JSON files have in common.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "inferlap/decoder/openvino/profile.hpp"

namespace inferlap::openvino {

// Takes a status from the end of `text`, with the "Status." that Python puts before it.
std::optional<std::string> TakeStatus(std::string_view& text);

// Sets Counters::is_whole, and says in words what is wrong if the rows and the total differ.
std::optional<std::string> CheckTotal(Counters& table);

// One entry of benchmark_report. The two programs and the two forms all have their own keys.
void ReadReportEntry(std::string_view key, std::string_view value, tables::RunFacts& facts);

}  // namespace inferlap::openvino
