// What a logger or a mail program puts before each line, such as "> " or a timestamp and a tag.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace inferlap::text {

// It is learnt from one line. On others its numbers, dates and spacing may differ, but not its
// words, which keeps out what other programs write to the same log.
class LinePrefix {
 public:
  LinePrefix() = default;
  explicit LinePrefix(std::string_view example);

  // The line without its prefix, or all of it if it has none.
  [[nodiscard]] std::string_view Strip(std::string_view line) const {
    return parts_.empty() ? line : StripParts(line);
  }

 private:
  enum class Kind : std::uint8_t { kLiteral, kNumber, kDate };
  struct Part {
    Kind kind;
    std::string text;
  };

  [[nodiscard]] std::string_view StripParts(std::string_view line) const;

  std::vector<Part> parts_;
};

}  // namespace inferlap::text
