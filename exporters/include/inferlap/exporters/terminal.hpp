// What output meant for a person needs to know about where it goes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace inferlap {

struct Terminal {
  bool colour = false;
  std::size_t columns = 100;
};

// Makes text from an input safe to print: control characters, direction overrides and bytes that
// are not UTF-8 become visible escapes such as \x1b.
std::string Printable(std::string_view text);

// Makes `text` printable and breaks it into lines that fit, each ended by a newline. The first
// begins with `lead`, and the others with as many spaces.
std::string Wrap(std::string_view lead, std::string_view text, const Terminal& terminal);

}  // namespace inferlap
