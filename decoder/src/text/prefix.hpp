// What a logger or a mail program puts before each line, such as "> " or a timestamp and a tag.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace inferlap::text {

// The prefix is learnt from one line. On other lines its numbers, dates and spacing may differ, but
// its words may not. That keeps out what other programs write to the same log.
class LinePrefix {
 public:
  LinePrefix() = default;
  explicit LinePrefix(std::string_view example);

  // The line without its prefix, or all of it if it has none.
  [[nodiscard]] std::string_view Strip(std::string_view line) const {
    return parts_.empty() ? line : StripParts(line);
  }
  // Whether there is a prefix, and the line does not begin with it.
  [[nodiscard]] bool IsMissingFrom(std::string_view line) const {
    return !parts_.empty() && StripParts(line).size() == line.size();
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
