#include "inferlap/model/units.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

namespace inferlap {
namespace {

// The bounds allow for rounding, so that 9.996 is "10.0" and not "10.00".
int DecimalsForThreeDigits(double size) { return size < 9.995 ? 2 : size < 99.95 ? 1 : 0; }

}  // namespace

std::string FormatDuration(double nanoseconds) {
  const double size = std::abs(nanoseconds);
  if (size < 999.5) return fmt::format("{} ns", std::lround(nanoseconds));
  if (size < 999.5e3) {
    return fmt::format("{:.{}f} µs", nanoseconds / 1e3, DecimalsForThreeDigits(size / 1e3));
  }
  if (size < 999.95e6) return fmt::format("{:.{}f} ms", nanoseconds / 1e6, size < 9.995e6 ? 2 : 1);
  return fmt::format("{:.{}f} s", nanoseconds / 1e9, size < 9.995e9 ? 2 : 1);
}

std::optional<double> ParseDuration(std::string_view text, std::string_view bare_unit) {
  constexpr double kLongest = 1e18;
  // The micro sign and the Greek letter look alike.
  constexpr auto kTimeUnits = std::to_array<std::pair<std::string_view, double>>({{"ns", 1},
                                                                                  {"us", 1e3},
                                                                                  {"\u00b5s", 1e3},
                                                                                  {"\u03bcs", 1e3},
                                                                                  {"ms", 1e6},
                                                                                  {"s", 1e9},
                                                                                  {"m", 60e9},
                                                                                  {"min", 60e9},
                                                                                  {"h", 3600e9}});
  while (text.starts_with(' ') || text.starts_with('+')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || std::isnan(number) || std::signbit(number)) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  while (text.starts_with(' ')) text.remove_prefix(1);
  for (const auto& [unit, nanoseconds] : kTimeUnits) {
    if (unit != (text.empty() ? bare_unit : text) || number * nanoseconds > kLongest) continue;
    return number * nanoseconds;
  }
  return std::nullopt;
}

std::string FormatPercent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

std::string FormatRate(double per_second) {
  const double rate = per_second / 1e9;
  return fmt::format("{:.{}f}", rate, rate < 0.9995 ? 3 : DecimalsForThreeDigits(rate));
}

std::string FormatBytes(std::uint64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  constexpr std::array<std::string_view, 4> kUnits{"kB", "MB", "GB", "TB"};
  double size = static_cast<double>(bytes) / 1000;
  std::size_t unit = 0;
  for (; size >= 999.5 && unit + 1 < kUnits.size(); ++unit) size /= 1000;
  return fmt::format("{:.{}f} {}", size, DecimalsForThreeDigits(size), kUnits[unit]);
}

std::string FormatCount(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

}  // namespace inferlap
