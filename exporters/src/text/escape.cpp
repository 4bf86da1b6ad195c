#include "text/escape.hpp"

#include <fmt/format.h>

#include <array>
#include <cctype>

#include "inferlap/exporters/terminal.hpp"
#include "text/utf8.hpp"

namespace inferlap {
namespace {

constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";

// As Printable, but the characters in `allowed` stay.
std::string ShowControls(std::string_view text, std::string_view allowed) {
  std::string shown;
  ForEachCharacter(text, [&](char32_t code, std::string_view bytes) {
    if (code != kBadByte && (!IsControl(code) || allowed.find(bytes) != std::string_view::npos)) {
      shown += bytes;
    } else if (bytes.size() == 1) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
    } else {
      shown += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(code));
    }
  });
  return shown;
}

// Whether the text after a colon makes an emoji of it, as in ":smile:". The numbers in a name such
// as "Conv2D:0:5" make none.
bool IsEmojiName(std::string_view rest) {
  constexpr std::size_t kLongestName = 64;
  rest = rest.substr(0, kLongestName);
  const std::size_t end = rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_+-");
  if (end == std::string_view::npos || rest[end] != ':') return false;
  const std::string_view name = rest.substr(0, end);
  return name.find_first_not_of("0123456789") != std::string_view::npos || name == "100" ||
         name == "1234";
}

// Whether "GH-12", which GitHub takes for an issue, has its hyphen there.
bool IsIssueHyphen(std::string_view text, std::size_t at) {
  const auto upper = [&](std::size_t i) {
    return std::toupper(static_cast<unsigned char>(text[i]));
  };
  return at >= 2 && at + 1 < text.size() && text[at] == '-' && upper(at - 2) == 'G' &&
         upper(at - 1) == 'H' && std::isdigit(upper(at + 1)) != 0;
}

}  // namespace

std::string Printable(std::string_view text) { return ShowControls(text, ""); }

std::string ValidUtf8(std::string_view text) {
  std::string valid;
  ForEachCharacter(text, [&](char32_t code, std::string_view bytes) {
    valid += code == kBadByte ? kReplacementCharacter : bytes;
  });
  return valid;
}

std::string JsonString(std::string_view text) {
  std::string json = "\"";
  ForEachCharacter(text, [&](char32_t code, std::string_view bytes) {
    if (code == '"' || code == '\\') json += '\\';
    if (IsControl(code)) {
      json += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(code));
    } else {
      json += code == kBadByte ? kReplacementCharacter : bytes;
    }
  });
  return json += '"';
}

std::string CsvField(std::string_view text) {
  std::string field = ShowControls(text, "\n");
  const std::size_t first = field.find_first_not_of(" \n");
  if (first != std::string::npos &&
      std::string_view("=+-@").find(field[first]) != std::string::npos) {
    field.insert(0, "'");
  }
  // Spreadsheets in much of Europe split at semicolons.
  const bool plain = field.find_first_of(",;\"\n") == std::string::npos &&
                     !field.starts_with(' ') && !field.ends_with(' ');
  if (plain) return field;
  std::string quoted = "\"";
  for (const char c : field) quoted.append(c == '"' ? 2 : 1, c);
  return quoted += '"';
}

std::string MarkdownText(std::string_view text) {
  const std::string shown = Printable(text);
  const auto is_word = [&](std::size_t at) {
    return at < shown.size() && std::isalnum(static_cast<unsigned char>(shown[at])) != 0;
  };
  std::string markdown;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const char c = shown[i];
    if (c == '<' || c == '>' || c == '&') {
      markdown += XmlText({&c, 1});
      continue;
    }
    // An underscore inside a word makes no emphasis, and layer names are full of them.
    const bool inside_word = c == '_' && is_word(i - 1) && is_word(i + 1);
    if (!inside_word && std::string_view("\\`*_[]|~$#").find(c) != std::string::npos)
      markdown += '\\';
    markdown += c;
    // Hosts find mentions, references and addresses after escapes are undone, but not across this.
    const bool address = (c == ':' && shown.compare(i, 3, "://") == 0) ||
                         (c == 'w' && i >= 2 && shown.compare(i - 2, 4, "www.") == 0);
    const bool reference = ((c == '@' || c == '#') && is_word(i + 1)) || IsIssueHyphen(shown, i);
    const bool emoji = c == ':' && IsEmojiName(std::string_view(shown).substr(i + 1));
    if (reference || address || emoji) markdown += "&#8203;";
  }
  return markdown;
}

std::string XmlText(std::string_view text) {
  constexpr std::string_view kSpecial = "<>&\"'\n";
  constexpr std::array kEntities{"&lt;", "&gt;", "&amp;", "&quot;", "&#39;", "&#10;"};
  std::string xml;
  for (const char c : ShowControls(text, "\n")) {
    const std::size_t special = kSpecial.find(c);
    xml += special == std::string::npos ? std::string_view(&c, 1) : kEntities.at(special);
  }
  return xml;
}

}  // namespace inferlap
