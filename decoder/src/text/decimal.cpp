#include "text/decimal.hpp"

#include <algorithm>
#include <array>

namespace inferlap::text {
namespace {

// The sum or difference of two such times cannot overflow.
constexpr std::uint64_t kLongestTime = (std::uint64_t{1} << 61) - 1;

constexpr std::size_t kFractionDigits = 9;
constexpr std::size_t kWholeDigits = 19;

// Takes "e-3" and the like. Beyond three digits, every number is zero or unreadable.
int TakeExponent(std::string_view& text) {
  if (text.empty() || (text[0] != 'e' && text[0] != 'E')) return 0;
  std::string_view rest = text.substr(1);
  const bool negative = Skip(rest, "-");
  if (!negative) Skip(rest, "+");
  const std::string_view digits = TakeWhile(rest, IsDigit);
  if (digits.empty()) return 0;
  int exponent = 0;
  for (const char digit : digits) exponent = std::min(exponent * 10 + (digit - '0'), 999);
  text = rest;
  return negative ? -exponent : exponent;
}

void MovePoint(Decimal& number, int exponent) {
  for (; exponent < 0; ++exponent) {
    number.billionths =
        static_cast<std::uint32_t>((number.whole % 10 * kBillion + number.billionths) / 10);
    number.whole /= 10;
  }
  for (; exponent > 0 && number.readable; --exponent) {
    const std::uint64_t fraction = std::uint64_t{number.billionths} * 10;
    number.readable = number.whole < kBillion * kBillion;
    number.whole = number.readable ? number.whole * 10 + fraction / kBillion : 0;
    number.billionths = static_cast<std::uint32_t>(fraction % kBillion);
  }
}

// Takes digits, and returns how many there were. `value` holds the first `most` of them.
std::size_t TakeDigits(std::string_view& text, std::size_t most, std::uint64_t& value) {
  std::size_t count = 0;
  const std::size_t end = std::min(most, text.size());
  for (; count < end && IsDigit(text[count]); ++count) value = value * 10 + (text[count] - '0');
  while (count < text.size() && IsDigit(text[count])) ++count;
  text.remove_prefix(count);
  return count;
}

}  // namespace

std::optional<Decimal> TakeDecimal(std::string_view& text) {
  static constexpr std::array<std::uint32_t, kFractionDigits + 1> kScale = {
      0, 100'000'000, 10'000'000, 1'000'000, 100'000, 10'000, 1'000, 100, 10, 1};
  std::string_view rest = text;
  Decimal number;
  number.negative = Skip(rest, "-");
  const std::size_t digits = TakeDigits(rest, kWholeDigits, number.whole);
  number.readable = digits > 0 && digits <= kWholeDigits;
  if (digits == 0) {
    static constexpr std::array kWords = {"nan", "inf", "null", "NaN", "Infinity"};
    const auto comes = [&](std::string_view word) { return Skip(rest, word); };
    if (std::none_of(kWords.begin(), kWords.end(), comes)) return std::nullopt;
  } else if (Skip(rest, ".")) {
    std::uint64_t fraction = 0;
    const std::size_t places = TakeDigits(rest, kFractionDigits, fraction);
    number.billionths =
        static_cast<std::uint32_t>(fraction * kScale[std::min(places, kFractionDigits)]);
  }
  if (const int exponent = TakeExponent(rest)) MovePoint(number, exponent);
  text = rest;
  return number;
}

std::optional<Decimal> ParseDecimal(std::string_view text) {
  const std::optional<Decimal> number = TakeDecimal(text);
  return text.empty() ? number : std::nullopt;
}

TimeUnit::TimeUnit(std::uint64_t nanos) : nanos_(nanos), max_whole_(kLongestTime / nanos - 1) {}

std::optional<TimeUnit> TimeUnit::Named(std::string_view name) {
  if (name == "us") return Microseconds();
  if (name == "ms") return Milliseconds();
  if (name == "ns") return TimeUnit(1);
  return std::nullopt;
}

}  // namespace inferlap::text
