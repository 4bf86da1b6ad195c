// Changes whole lines, numbers and strings, so that a text usually still parses.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace inferlap::test {

class TextMutator {
 public:
  TextMutator(std::vector<std::uint8_t>& bytes, unsigned seed)
      : bytes_(bytes), text_(bytes.begin(), bytes.end()), chance_(seed) {}

  // Says whether it found anything to change.
  bool Mutate() {
    constexpr auto kNumbers =
        std::to_array<std::string_view>({"0", "1", "2", "3", "-1", "0.001", "2147483.648",
                                         "4294967296", "4611686018427387.903", "1e300"});
    if (text_.empty()) return false;
    const std::size_t way = Below(6);
    const auto pick = [&] { return way < 2 ? Number() : way < 4 ? String() : Lines(); };
    const std::string_view target = pick();
    if (target.empty()) return false;
    std::string other(way == 0 ? kNumbers.at(Below(kNumbers.size())) : pick());
    if (way == 4) other = Below(2) == 0 ? "" : other.append(target);
    text_.replace(target.data() - text_.data(), target.size(), other);
    bytes_.assign(text_.begin(), text_.end());
    return true;
  }

 private:
  std::size_t Below(std::size_t count) { return chance_() % count; }

  [[nodiscard]] std::string_view Between(std::size_t first, std::size_t end) const {
    return first < text_.size() ? std::string_view(text_).substr(first, end - first) : "";
  }

  std::string_view Number() {
    constexpr std::string_view kDigits = "0123456789.";
    const std::size_t digit = text_.find_first_of(kDigits, Below(text_.size()));
    if (digit == std::string::npos) return {};
    return Between(text_.find_last_not_of(kDigits, digit) + 1,
                   text_.find_first_not_of(kDigits, digit));
  }

  // What is between two quotes. Counting those on the line tells an opening from a closing one.
  std::string_view String() {
    const std::size_t quote = text_.find('"', Below(text_.size()));
    if (quote == std::string::npos) return {};
    const std::string_view before = Between(text_.rfind('\n', quote) + 1, quote);
    return std::count(before.begin(), before.end(), '"') % 2 == 0
               ? Between(quote + 1, text_.find('"', quote + 1))
               : Between(text_.rfind('"', quote - 1) + 1, quote);
  }

  // A line, and if it opens a bracket then all up to the line that closes it.
  std::string_view Lines() {
    const std::size_t first = text_.rfind('\n', Below(text_.size())) + 1;
    std::size_t end = first;
    for (int depth = 0; end < text_.size();) {
      const char letter = text_[end++];
      if (letter == '{' || letter == '[') ++depth;
      if (letter == '}' || letter == ']') --depth;
      if (letter == '\n' && depth <= 0) break;
    }
    return Between(first, end);
  }

  std::vector<std::uint8_t>& bytes_;
  std::string text_;
  std::minstd_rand chance_;
};

}  // namespace inferlap::test
