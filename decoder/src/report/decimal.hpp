// Decimal numbers, and their exact value in nanoseconds. A double would lose the last digits of a
// timestamp.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace inferlap::report {

struct Decimal {
  std::uint64_t whole = 0;
  std::uint32_t billionths = 0;
  bool negative = false;
  bool readable = true;  // Not so for "nan", "inf" and what is far too large.
};

// Takes a number from the start of `text`, which is left alone if there is none.
std::optional<Decimal> TakeDecimal(std::string_view& text);
// All of `text` as a number.
std::optional<Decimal> ParseDecimal(std::string_view text);

class TimeUnit {
 public:
  static std::optional<TimeUnit> Named(std::string_view name);
  static TimeUnit Microseconds() { return TimeUnit(1'000); }
  static TimeUnit Milliseconds() { return TimeUnit(1'000'000); }

  // To the nearest nanosecond, or kUnreadableValue.
  [[nodiscard]] std::int64_t ToNanos(const Decimal& number) const;

 private:
  explicit TimeUnit(std::uint64_t nanos);

  std::uint64_t nanos_;
  std::uint64_t max_whole_;
};

}  // namespace inferlap::report
