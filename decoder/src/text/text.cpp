#include "text/text.hpp"

#include <charconv>
#include <cstdint>

#include "inferlap/decoder/encoding.hpp"

namespace inferlap::text {
namespace {

// Takes one \uXXXX from the start of `text`, and appends it as big-endian UTF-16.
bool TakeCodeUnit(std::string_view& text, std::string& units) {
  constexpr std::size_t kLength = 6;
  if (text.size() < kLength || !text.starts_with("\\u")) return false;
  std::uint16_t unit = 0;
  const char* const end = text.data() + kLength;
  if (std::from_chars(text.data() + 2, end, unit, 16).ptr != end) return false;
  units += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  text.remove_prefix(kLength);
  return true;
}

}  // namespace

void RemoveColours(std::string& text) {
  std::size_t kept = 0;
  std::string_view rest = text;
  while (!rest.empty()) {
    std::string_view after = rest;
    if (Skip(after, "\x1B[")) {
      TakeWhile(after, [](char c) { return IsDigit(c) || c == ';' || c == ':'; });
      if (Skip(after, "m") || Skip(after, "K")) {
        rest = after;
        continue;
      }
    }
    // `tput sgr0` also selects the default character set.
    if (Skip(rest, "\x1B(B")) continue;
    text[kept++] = rest.front();
    rest.remove_prefix(1);
  }
  text.resize(kept);
}

std::string_view Unescape(std::string_view text, std::string& storage) {
  if (text.find('\\') == kNowhere) return text;
  storage.clear();
  std::string_view rest = text;
  while (true) {
    storage += TakeWhile(rest, [](char c) { return c != '\\' && c != '"'; });
    if (rest.empty()) return storage;
    std::string units;
    while (TakeCodeUnit(rest, units)) {
    }
    if (!units.empty()) {
      Utf16Decoder decoder;
      storage += decoder.Decode("\xFE\xFF" + units);
      if (decoder.Pending() != 0) return text;
    } else if (rest.size() > 1 && rest[0] == '\\' && Contains("\"\\/", rest.substr(1, 1))) {
      storage += rest[1];
      rest.remove_prefix(2);
    } else {
      return text;
    }
  }
}

}  // namespace inferlap::text
