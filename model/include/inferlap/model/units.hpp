// Numbers as people read them. Messages made in the model and every exporter share these.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace inferlap {

// Three significant digits in a fitting unit: "541 µs", "9.21 ms". Times of 100 ms and more keep
// one decimal: "546.7 ms".
std::string FormatDuration(double nanoseconds);
// 0.059 is "5.9%".
std::string FormatPercent(double fraction);
// "129 kB", "1.00 GB".
std::string FormatBytes(std::uint64_t bytes);
// "1 layer", "1,024 layers". The noun must take a plain "s".
std::string FormatCount(std::uint64_t count, std::string_view noun);

}  // namespace inferlap
