#include "text/text.hpp"

#include <charconv>
#include <cstdint>
#include <cwchar>
#include <locale>
#include <vector>

namespace inferlap::text {
namespace {

// Takes one \uXXXX from the start of `text`.
bool TakeCodeUnit(std::string_view& text, std::u16string& units) {
  constexpr std::size_t kLength = 6;
  if (text.size() < kLength || !text.starts_with("\\u")) return false;
  std::uint16_t unit = 0;
  const char* const end = text.data() + kLength;
  if (std::from_chars(text.data() + 2, end, unit, 16).ptr != end) return false;
  units += static_cast<char16_t>(unit);
  text.remove_prefix(kLength);
  return true;
}

}  // namespace

void AppendUtf8(std::u16string_view units, std::string& out) {
  const auto& codec =
      std::use_facet<std::codecvt<char16_t, char8_t, std::mbstate_t>>(std::locale::classic());
  std::vector<char8_t> bytes(3 * units.size());
  while (!units.empty()) {
    std::mbstate_t state{};
    const char16_t* read = nullptr;
    char8_t* written = nullptr;
    codec.out(state, units.data(), units.data() + units.size(), read, bytes.data(),
              bytes.data() + bytes.size(), written);
    out.append(reinterpret_cast<const char*>(bytes.data()), written - bytes.data());
    units.remove_prefix(read - units.data());
    if (units.empty()) break;
    out += "\xEF\xBF\xBD";
    units.remove_prefix(1);
  }
}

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
    std::u16string units;
    while (TakeCodeUnit(rest, units)) {
    }
    if (!units.empty()) {
      AppendUtf8(units, storage);
    } else if (rest.size() > 1 && rest[0] == '\\' && Contains("\"\\/", rest.substr(1, 1))) {
      storage += rest[1];
      rest.remove_prefix(2);
    } else {
      return text;
    }
  }
}

}  // namespace inferlap::text
