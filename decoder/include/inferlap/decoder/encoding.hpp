// Small text files as editors and shells save them.
#pragma once

#include <iconv.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "inferlap/decoder/error.hpp"

namespace inferlap {

// Converts UTF-16 with a byte-order mark, which PowerShell's > writes, and leaves other text as it
// is. Throws Error for damaged UTF-16, and for a NUL, at which a JSON parser would silently stop.
// `kind` is what the text should be, such as "a network file".
inline std::string TextAsUtf8(std::string_view saved, const std::string& kind) {
  std::string text(saved);
  if (saved.starts_with("\xff\xfe") || saved.starts_with("\xfe\xff")) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) == -1) throw Error("save it as UTF-8");
    std::string utf16 = std::exchange(text, std::string(2 * saved.size(), '\0'));
    std::pair from(utf16.data(), utf16.size());
    std::pair to(text.data(), text.size());
    iconv(converter, &from.first, &from.second, &to.first, &to.second);
    iconv_close(converter);
    if (from.second != 0) {
      throw Error("byte " + std::to_string(saved.size() - from.second) + " is not UTF-16");
    }
    text.resize(text.size() - to.second);
  }
  if (const std::size_t at = text.find('\0'); at != std::string::npos) {
    throw Error("not " + kind + ", which is text: byte " + std::to_string(at) + " is NUL");
  }
  return text;
}

}  // namespace inferlap
