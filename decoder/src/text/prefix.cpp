#include "text/prefix.hpp"

#include <algorithm>

#include "text/text.hpp"

namespace inferlap::text {
namespace {

constexpr std::size_t kLongestPrefix = 512;

// Takes a word, which may be a number with a fraction, or else one character.
std::string_view TakePrefixPart(std::string_view& text) {
  text = TrimLeft(text);
  std::size_t size = 0;
  while (size < text.size() &&
         (IsDigit(text[size]) || IsLetter(text[size]) ||
          (text[size] == '.' && size > 0 && size + 1 < text.size() && IsDigit(text[size + 1])))) {
    ++size;
  }
  const std::string_view part = text.substr(0, std::max<std::size_t>(size, 1));
  text.remove_prefix(part.size());
  return part;
}

bool HasDigit(std::string_view word) { return std::any_of(word.begin(), word.end(), IsDigit); }

bool IsDateWord(std::string_view word) {
  return word.size() >= 2 && word[0] <= 'Z' &&
         Contains(
             "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun AM PM",
             word);
}

}  // namespace

LinePrefix::LinePrefix(std::string_view example) {
  if (example.size() > kLongestPrefix) return;
  for (std::string_view part; !(part = TakePrefixPart(example)).empty();) {
    const Kind word = IsDateWord(part) ? Kind::kDate : Kind::kLiteral;
    parts_.push_back({HasDigit(part) ? Kind::kNumber : word, std::string(part)});
  }
}

std::string_view LinePrefix::StripParts(std::string_view line) const {
  std::string_view rest = line;
  for (const Part& expected : parts_) {
    const std::string_view part = TakePrefixPart(rest);
    const bool fits = (expected.kind == Kind::kNumber && HasDigit(part)) || part == expected.text ||
                      (expected.kind == Kind::kDate && IsDateWord(part));
    if (!fits) return line;
  }
  return rest;
}

}  // namespace inferlap::text
