// Walks text that may not be valid UTF-8.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace inferlap {

// Stands for a byte that begins no well-formed character.
inline constexpr char32_t kBadByte = 0xFFFFFFFF;

// Calls `visit(code_point, its_bytes)` for each character.
template <typename Visit>
void ForEachCharacter(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text.front());
    std::size_t size = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    char32_t code = size == 1 ? lead : lead & (0x7F >> size);
    bool valid = lead < 0x80 || (lead >= 0xC2 && lead <= 0xF4 && size <= text.size());
    for (std::size_t i = 1; valid && i < size; ++i) {
      const auto next = static_cast<unsigned char>(text[i]);
      valid = (next & 0xC0) == 0x80;
      code = code << 6 | (next & 0x3F);
    }
    const bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
    if (!valid || overlong || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) {
      code = kBadByte;
      size = 1;
    }
    visit(code, text.substr(0, size));
    text.remove_prefix(size);
  }
}

// Whether a terminal or a viewer would obey the character instead of showing it.
constexpr bool IsControl(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x200E || code == 0x200F ||
         (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ||
         code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

// Terminal cells: none for a combining mark, two for East Asian scripts and emoji.
constexpr std::size_t CellsOf(char32_t code) {
  const auto in = [=](char32_t first, char32_t last) { return code >= first && code <= last; };
  if (in(0x300, 0x36F) || in(0x200B, 0x200D) || in(0xFE00, 0xFE0F)) return 0;
  const bool wide = in(0x1100, 0x115F) || in(0x2E80, 0xA4CF) || in(0xAC00, 0xD7A3) ||
                    in(0xF900, 0xFAFF) || in(0xFF00, 0xFF60) || in(0x1F300, 0x1FAFF) ||
                    in(0x20000, 0x3FFFD);
  return wide ? 2 : 1;
}

// In terminal cells.
inline std::size_t WidthOf(std::string_view printable) {
  std::size_t width = 0;
  ForEachCharacter(printable, [&](char32_t code, std::string_view) { width += CellsOf(code); });
  return width;
}

}  // namespace inferlap
