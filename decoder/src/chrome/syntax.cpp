#include "chrome/syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "inferlap/decoder/chrome/events.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap::chrome {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

// Takes white space and then `token` from the start of `json`.
bool TakeToken(std::string_view& json, std::string_view token) {
  json.remove_prefix(std::min(json.find_first_not_of(kJsonSpace), json.size()));
  if (!json.starts_with(token)) return false;
  json.remove_prefix(token.size());
  return true;
}

bool SeparatesEvents(std::string_view json, std::size_t comma) {
  static constexpr std::array<std::string_view, 9> kEventKeys = {
      "cat\"", "ph\"", "name\"", "args\"", "pid\"", "tid\"", "ts\"", "dur\"", "bp\""};
  std::string_view after = json.substr(comma + 1);
  return TakeToken(after, "{") && TakeToken(after, "\"") &&
         std::any_of(kEventKeys.begin(), kEventKeys.end(),
                     [&](std::string_view key) { return after.starts_with(key); });
}

// Escapes what stands between `before` and the position `end`, if any does, and takes it from
// `text`.
void EscapeBetween(std::string_view& text, std::string_view before, std::size_t end,
                   std::string& json) {
  const std::size_t mark = text.find(before);
  if (mark == kNotFound || end == kNotFound || end < mark + before.size()) return;
  const std::size_t start = mark + before.size();
  json += text.substr(0, start);
  for (const char c : text.substr(start, end - start)) {
    if (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ') {
      json += fmt::format("\\u{:04x}", static_cast<unsigned>(c));
    } else {
      json += c;
    }
  }
  text.remove_prefix(end);
}

}  // namespace

std::string WithoutSpace(std::string_view json) {
  std::string text(json);
  std::erase_if(text, [](unsigned char c) { return c <= ' '; });
  return text;
}

Extent MeasureValue(std::string_view json, std::size_t most_depth) {
  std::string closers;
  bool in_string = false;
  char previous = ':';
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (static_cast<unsigned char>(c) <= ' ') {
      if (c == ' ' || (!in_string && kJsonSpace.find(c) != kNotFound)) continue;
      return {Extent::Kind::kBroken};
    }
    if (in_string) {
      if (c == '\\') ++i;
      in_string = c != '"';
    } else if (c == '{' || c == '[') {
      // A bracket in place of a key means that this event lost its end, and the next has begun.
      if (closers.ends_with('}') && previous != ':') return {Extent::Kind::kBroken};
      if (closers.size() >= most_depth) {
        throw LimitError(fmt::format("an event nests deeper than the limit of {}", most_depth));
      }
      closers += c == '{' ? '}' : ']';
    } else if (c == '}' || c == ']') {
      if (!closers.ends_with(c)) return {Extent::Kind::kBroken};
      closers.pop_back();
      if (closers.empty()) return {Extent::Kind::kWhole, i + 1};
    } else {
      in_string = c == '"';
    }
    previous = c;
  }
  return {Extent::Kind::kIncomplete};
}

std::size_t FirstSeparator(std::string_view json) {
  std::size_t comma = json.find(',');
  while (comma != kNotFound && !SeparatesEvents(json, comma)) comma = json.find(',', comma + 1);
  return comma;
}

std::size_t LastSeparator(std::string_view json) {
  std::size_t comma = json.rfind(',');
  while (comma != kNotFound && !SeparatesEvents(json, comma)) {
    comma = comma == 0 ? kNotFound : json.rfind(',', comma - 1);
  }
  return comma;
}

std::size_t AppendEscaped(std::string_view text, std::string& json) {
  const bool is_spaced = text.starts_with(kUnescapedEventStart);
  text = text.substr(0, is_spaced ? text.find(kUnescapedEventStart, 1) : FirstSeparator(text));
  const std::size_t plain_size = json.size() + text.size();
  if (is_spaced) {
    EscapeBetween(text, R"("name" :")", text.find(R"(","args" : )"), json);
    EscapeBetween(text, R"("parent_name" : ")", text.find(R"(_kernel_time")"), json);
  } else if (const std::size_t next_key = text.find(R"("pid": )"); next_key != kNotFound) {
    EscapeBetween(text, R"("name": ")", text.rfind(R"(",)", next_key), json);
  }
  json += text;
  return json.size() - plain_size;
}

bool HasField(std::string_view json, std::string_view key, std::string_view value) {
  const std::string quoted = fmt::format("\"{}\"", key);
  for (std::size_t at = json.find(quoted); at != kNotFound; at = json.find(quoted, at + 1)) {
    std::string_view rest = json.substr(at + quoted.size());
    if (TakeToken(rest, ":") && TakeToken(rest, "\"") && rest.starts_with(value)) return true;
  }
  return false;
}

bool BeginsLikeTrace(std::string_view head) {
  if (TakeToken(head, "[")) return TakeToken(head, "{") && HasField(head, "ph", "");
  return TakeToken(head, "{") && head.find("\"traceEvents\"") != kNotFound;
}

std::vector<std::string_view> ElementsOf(std::string_view json) {
  std::vector<std::string_view> elements;
  if (!TakeToken(json, "[")) return elements;
  std::size_t depth = 0;
  std::size_t start = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (in_string) {
      if (c == '\\') ++i;
      in_string = c != '"';
    } else if (depth == 0 && (c == ',' || c == ']')) {
      std::string_view element = json.substr(start, i - start);
      TakeToken(element, "");
      element = element.substr(0, element.find_last_not_of(kJsonSpace) + 1);
      if (!element.empty()) elements.push_back(element);
      if (c == ']') break;
      start = i + 1;
    } else {
      in_string = c == '"';
      if (c == '[' || c == '{') ++depth;
      if ((c == ']' || c == '}') && depth > 0) --depth;
    }
  }
  return elements;
}

}  // namespace inferlap::chrome
