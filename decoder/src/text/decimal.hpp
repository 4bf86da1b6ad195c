// Decimal numbers, and their exact value in nanoseconds. A double would lose the last digits of a
// timestamp.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "text/text.hpp"

namespace inferlap::text {

inline constexpr std::int64_t kUnreadableTime = std::numeric_limits<std::int64_t>::min();
inline constexpr std::uint64_t kBillion = 1'000'000'000;

struct Decimal {
  std::uint64_t whole = 0;
  std::uint32_t billionths = 0;
  bool negative = false;
  bool readable = true;  // It is false for "nan", "inf" and what is far too large.
};

// Takes a number from the start of `text`, which is left alone if there is none.
std::optional<Decimal> TakeDecimal(std::string_view& text);
// All of `text` as a number.
std::optional<Decimal> ParseDecimal(std::string_view text);

// A short cut for all of `text` as a number with six decimals, such as "123.456000". It reads eight
// digits at a time. If it returns nothing, the text may still be a number of another form.
[[gnu::always_inline]] inline std::optional<Decimal> ParseUsualDecimal(std::string_view text) {
  constexpr std::size_t kPlaces = 6;
  const std::size_t digits = text.size() - kPlaces - 1;
  if (text.size() < kPlaces + 2 || digits > 16 || text[digits] != '.') return std::nullopt;
  std::uint64_t faults = 0;
  // The word holds one digit's value in each byte, the most significant lowest.
  const auto value_of = [&](std::uint64_t word) {
    faults |= (word | (word + InEachByte(6))) & InEachByte(0xF0);
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    return (word * 10'000 + (word >> 32)) & 0xFFFFFFFF;
  };
  const auto load = [&](std::size_t at) { return LoadEight(&text[at]) ^ InEachByte('0'); };
  const std::size_t leading = digits > 8 ? digits - 8 : digits;
  std::uint64_t whole = value_of(load(0) << 8 * (8 - leading));
  if (digits > 8) whole = whole * 100'000'000 + value_of(load(leading));
  const std::uint64_t millionths = value_of(load(text.size() - 8) >> 16 << 16);
  if (faults != 0) return std::nullopt;
  return Decimal{whole, static_cast<std::uint32_t>(millionths * 1000)};
}

class TimeUnit {
 public:
  static std::optional<TimeUnit> Named(std::string_view name);
  static TimeUnit Microseconds() { return TimeUnit(1'000); }
  static TimeUnit Milliseconds() { return TimeUnit(1'000'000); }

  // To the nearest nanosecond, or kUnreadableTime.
  [[nodiscard]] std::int64_t ToNanos(const Decimal& number) const {
    if (!number.readable || number.whole > max_whole_) return kUnreadableTime;
    const auto size = static_cast<std::int64_t>(
        number.whole * nanos_ + (number.billionths * nanos_ + kBillion / 2) / kBillion);
    return number.negative ? -size : size;
  }

 private:
  explicit TimeUnit(std::uint64_t nanos);

  std::uint64_t nanos_;
  std::uint64_t max_whole_;
};

}  // namespace inferlap::text
