// Numbers as people read them. Messages made in the model and every exporter share these.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace inferlap {

// Three significant digits in a fitting unit: "541 µs", "9.21 ms". Times of 100 ms and more keep
// one decimal: "546.7 ms".
std::string FormatDuration(double nanoseconds);
// The nanoseconds of a time that a person wrote, such as "250us", "12.5 ms" or "2min". A number
// alone is in `bare_unit`. Nothing if it is no such time, or is negative or absurd.
std::optional<double> ParseDuration(std::string_view text, std::string_view bare_unit = {});
// 0.059 is "5.9%".
std::string FormatPercent(double fraction);
// In thousands of millions, to three digits, for GMAC/s and GB/s: 5.216e9 is "5.22".
std::string FormatRate(double per_second);
// "129 kB", "1.00 GB".
std::string FormatBytes(std::uint64_t bytes);
// "1 layer", "1,024 layers". The noun must take a plain "s".
std::string FormatCount(std::uint64_t count, std::string_view noun);

}  // namespace inferlap
