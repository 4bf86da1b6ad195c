// Finds where events begin and end in text that may be damaged, or that is not quite JSON.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace inferlap::chrome {

inline constexpr std::string_view kJsonSpace = " \t\r\n";

std::string WithoutSpace(std::string_view json);

struct Extent {
  enum class Kind : std::uint8_t { kWhole, kIncomplete, kBroken };
  Kind kind;
  std::size_t size = 0;
};

// Measures the object or array with which `json` begins. Throws LimitError past `most_depth`
// levels.
Extent MeasureValue(std::string_view json, std::size_t most_depth);

// The position of the first or last comma that seems to stand between two events, or npos. A comma
// inside an event can look the same, but then the text on either side does not parse.
std::size_t FirstSeparator(std::string_view json);
std::size_t LastSeparator(std::string_view json);

// ONNX Runtime writes its events with this spacing, and escapes nothing in a node's name. A file
// that a JSON library saved again has other spacing, and is escaped.
inline constexpr std::string_view kUnescapedEventStart = R"({"cat" : ")";

// Appends the event with which `text` begins, and perhaps more after it, with its name escaped. It
// recognises that spacing, and also that of PyTorch, which does not escape quotes. Returns how many
// characters it added.
std::size_t AppendEscaped(std::string_view text, std::string& json);

}  // namespace inferlap::chrome
