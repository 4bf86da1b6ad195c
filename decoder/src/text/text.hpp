// Small operations on text that the readers of logs share.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace inferlap::text {

inline constexpr std::size_t kNowhere = std::string_view::npos;

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool IsBlank(char c) { return c == '\t' || c == ' '; }

// Eight characters as one number, the first in its lowest byte.
inline std::uint64_t LoadEight(const char* characters) {
  std::uint64_t word = 0;
  std::memcpy(&word, characters, sizeof word);
  return std::endian::native == std::endian::little ? word : __builtin_bswap64(word);
}
constexpr std::uint64_t InEachByte(std::uint8_t byte) { return 0x0101010101010101U * byte; }

constexpr bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != kNowhere;
}

// Text copied from a web page is indented with no-break spaces.
[[gnu::always_inline]] constexpr std::string_view TrimLeft(std::string_view text) {
  std::size_t at = 0;
  while (true) {
    while (at < text.size() && IsBlank(text[at])) ++at;
    if (at + 1 >= text.size() || text[at] != '\xC2' || text[at + 1] != '\xA0') break;
    at += 2;
  }
  text.remove_prefix(at);
  return text;
}

constexpr std::string_view TrimRight(std::string_view text) {
  while (!text.empty() && IsBlank(text.back())) text.remove_suffix(1);
  return text;
}

constexpr std::string_view Trim(std::string_view text) { return TrimRight(TrimLeft(text)); }

// Removes `start` from `text` if it begins so.
// Inlined, the comparison with a literal is a few instructions rather than a call.
[[gnu::always_inline]] inline bool Skip(std::string_view& text, std::string_view start) {
  if (text.size() < start.size() || std::memcmp(text.data(), start.data(), start.size()) != 0) {
    return false;
  }
  text.remove_prefix(start.size());
  return true;
}

// Removes and returns the characters at the start of `text` that `belongs` accepts.
template <typename Predicate>
constexpr std::string_view TakeWhile(std::string_view& text, Predicate belongs) {
  std::size_t size = 0;
  while (size < text.size() && belongs(text[size])) ++size;
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(size);
  return taken;
}

// Removes the escape sequences with which a terminal is told to colour or erase.
void RemoveColours(std::string& text);

// Some runtimes escape nothing in names, but a tool that rewrote the file did. So escapes are
// undone only where all of `text` reads as such a tool would write it. The result may point to
// `storage`.
std::string_view Unescape(std::string_view text, std::string& storage);

}  // namespace inferlap::text
