#include "armnn/report/json_scanner.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "armnn/report/syntax.hpp"

namespace inferlap::report {
namespace {

constexpr std::string_view kRootKey = "ArmNN";
// How Arm NN ends every line that opens an event or a measurement.
constexpr std::string_view kKeyEnd = "\": {";

bool StartsWithOneOf(std::string_view text, std::string_view characters) {
  return !text.empty() &&
         std::find(characters.begin(), characters.end(), text[0]) != characters.end();
}

bool EndsOrStartsWithOneOf(std::string_view text, std::string_view characters) {
  text = TrimLeft(text);
  return text.empty() || StartsWithOneOf(text, characters);
}

// The quote that ends the key at the start of `text`: the first that a colon and a value follow.
std::size_t FindKeyEnd(std::string_view text) {
  for (std::size_t at = text.find('"', 1); at != kNowhere; at = text.find('"', at + 1)) {
    std::string_view rest = TrimLeft(text.substr(at + 1));
    if (Skip(rest, ":") && EndsOrStartsWithOneOf(rest, "{[\"-0123456789tfn")) return at;
  }
  return kNowhere;
}

// Whether the line only opens a workload. Then the key is all of it, even if the layer's name
// looks like JSON. `first_end` is where the key would end otherwise.
bool IsOneWorkloadKey(std::string_view line, std::size_t first_end) {
  if (!line.ends_with(kKeyEnd) || first_end + kKeyEnd.size() == line.size()) return false;
  const std::string_view key = WithoutSerial(line.substr(1, line.size() - 1 - kKeyEnd.size()));
  return key.ends_with("_Execute") && !Contains(key, "_#") && !Contains(key, "\"unit\"") &&
         !key.starts_with("unit\"") && !Contains(key, "_measurements\"");
}

// The quote that ends the string at the start of `text`.
std::size_t FindStringEnd(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '"' && EndsOrStartsWithOneOf(text.substr(at + 1), ",}]{\"/")) {
      return at;
    }
  }
  return kNowhere;
}

// Takes up to eight tabs at once. TrimLeft does the rest.
std::string_view WithoutTabs(std::string_view text) {
  if (text.size() < 8) return text;
  return text.substr(std::countr_zero(LoadEight(text.data()) ^ InEachByte('\t')) / 8);
}

// The key, if the line only opens an object with a short one that needs no repair.
std::string_view PlainKeyOf(std::string_view line) {
  constexpr std::size_t kLongestLine = 64;
  if (line.size() > kLongestLine || !Skip(line, "\"") || line.size() < kKeyEnd.size()) return {};
  std::string_view end = line.substr(line.size() - kKeyEnd.size());
  if (!Skip(end, kKeyEnd)) return {};
  line.remove_suffix(kKeyEnd.size());
  const bool is_plain = line.find('"') == kNowhere && line.find('\\') == kNowhere;
  return is_plain && line != kRootKey ? line : std::string_view();
}

// Under some locales a value is printed as "697,366000", alone on its line.
bool TakeDecimalComma(std::string_view& text, Decimal& number) {
  constexpr std::size_t kPlaces = 6;
  std::string_view rest = text;
  if (!Skip(rest, ",")) return false;
  const std::string_view places = TakeWhile(rest, IsDigit);
  if (places.size() != kPlaces || (!rest.empty() && rest != ",")) return false;
  number.billionths =
      static_cast<std::uint32_t>(ParseDecimal(places).value_or(Decimal{}).whole * 1000);
  text = rest;
  return true;
}

}  // namespace

std::optional<JsonStart> FindJsonStart(std::string_view text, bool allow_headless) {
  for (std::size_t at = text.find('"'); at != kNowhere; at = text.find('"', at + 1)) {
    std::string_view rest = text.substr(at + 1);
    const bool headless = allow_headless && Skip(rest, kInferenceSection);
    if (!headless && !Skip(rest, kRootKey)) continue;
    if (headless && Skip(rest, "_#")) TakeWhile(rest, IsDigit);
    if (!Skip(rest, "\"")) continue;
    rest = TrimLeft(rest);
    if (!Skip(rest, ":") || !EndsOrStartsWithOneOf(rest, "{")) continue;
    if (headless) return JsonStart{at, at, Beginning::kInferences};
    return JsonStart{at, text.size() - rest.size()};
  }
  return std::nullopt;
}

std::optional<JsonStart> FindPieceStart(std::string_view text) {
  constexpr std::string_view kEnding = "_Execute";
  const std::size_t at = text.find(kEnding);
  if (at == kNowhere) return std::nullopt;
  std::string_view rest = text.substr(at + kEnding.size());
  if (Skip(rest, "_#")) TakeWhile(rest, IsDigit);
  const std::size_t key = text.rfind('"', at);
  if (key == kNowhere || !Skip(rest, "\":") || !TrimLeft(rest).starts_with('{'))
    return std::nullopt;
  return JsonStart{key, key, Beginning::kWorkload};
}

bool JsonScanner::FitsIndentation(std::string_view line) const {
  const std::string_view text = TrimLeft(line);
  const std::string_view indent = line.substr(0, line.size() - text.size());
  const auto tabs = static_cast<std::size_t>(std::count(indent.begin(), indent.end(), '\t'));
  return tabs > 1 && !text.empty() && tree_.FitsIndentation(tabs, TrimRight(text));
}

bool JsonScanner::TakeUsualLine(std::string_view text, const Line& line) {
  const std::string_view indented = text;
  text = TrimLeft(WithoutTabs(text));
  if (text.empty() || key_state_ != KeyState::kNone) return false;
  MoveTo(text, line);
  const std::string_view indent = indented.substr(0, indented.size() - text.size());
  // Inlined, the comparison with a literal is a few instructions rather than a call.
  const auto is = [&](std::string_view usual) __attribute__((always_inline)) {
    std::string_view rest = text;
    return rest.size() == usual.size() && Skip(rest, usual) && tree_.BeginLine(indent, text);
  };
  if (is("],")) {
    tree_.CloseArray();
  } else if (tree_.InValues()) {
    const std::optional<Decimal> number =
        ParseUsualDecimal(text.substr(0, text.size() - (text.back() == ',' ? 1 : 0)));
    if (!number || !tree_.FitsValue(indent.size())) return false;
    tree_.Value(*number);
  } else if (is(R"("type": "Measurement",)")) {
    tree_.Field("type", "Measurement");
  } else if (is(R"("raw": [)")) {
    tree_.OpenArray("raw");
  } else if (is(R"("unit": "us")")) {
    tree_.Field("unit", "us");
  } else if (is("},") || is("}")) {
    tree_.CloseObject();
  } else if (is(R"("type": "Event",)")) {
    tree_.Field("type", "Event");
  } else if (const std::string_view key = PlainKeyOf(text);
             !key.empty() && !IsPiece() && tree_.BeginLine(indent, text)) {
    tree_.CheckText(key.size());
    tree_.OpenObject(key);
  } else {
    return false;
  }
  return true;
}

void JsonScanner::Scan(std::string_view& text, const Line& line, std::size_t reserve) {
  bool is_whole_line = line.begins && line.ends;
  if (const std::string_view trimmed = Trim(text);
      line.begins && !trimmed.empty() && key_state_ != KeyState::kBroken) {
    MoveTo(trimmed, line);
    if (!tree_.BeginLine(text.substr(0, trimmed.data() - text.data()), trimmed)) return;
  }
  bool took_any = false;
  while (!Done() && !tree_.IsLost()) {
    text = TrimLeft(text);
    if (text.size() <= reserve) return;
    // What a key opens is where the key is.
    if (key_state_ != KeyState::kRead) MoveTo(text, line);
    if (!TakeToken(text, is_whole_line)) {
      const bool broken = (took_any && key_state_ == KeyState::kRead) || tree_.IsBrokenBy(text);
      if (broken && !FindJsonStart(text, false)) Interrupt(text, line, "other text breaks in");
      return;
    }
    Skip(text, ",");
    is_whole_line = false;
    took_any = true;
  }
  if (!Done()) key_state_ = KeyState::kNone;
}

bool JsonScanner::Interrupt(std::string_view at, const Line& line, std::string_view what) {
  MoveTo(at, line);
  key_state_ = KeyState::kNone;
  tree_.Interrupt(what);
  return tree_.IsLost();
}

bool JsonScanner::TakeToken(std::string_view& text, bool is_whole_line) {
  if (key_state_ == KeyState::kBroken && is_whole_line && TakeRestOfKey(text)) return true;
  const bool has_key = key_state_ == KeyState::kRead;
  switch (text.front()) {
    case '"':
      if (has_key) return TakeString(text);
      return (tree_.InValues() && TakeValue(text, false)) || TakeKey(text, is_whole_line);
    case '{':
      return TakeBrace(text);
    case '[':
      // Without a key it begins a line of the log, such as "[INFO]".
      if (!has_key) return false;
      tree_.OpenArray(key_);
      break;
    case '}':
      tree_.CloseObject();
      break;
    case ']':
      tree_.CloseArray();
      break;
    case ',':
      break;
    default:
      if (has_key) return TakeBareValue(text);
      return tree_.InValues() && TakeValue(text, is_whole_line);
  }
  key_state_ = KeyState::kNone;
  text.remove_prefix(1);
  return true;
}

bool JsonScanner::TakeBrace(std::string_view& text) {
  if (std::exchange(key_state_, KeyState::kNone) == KeyState::kRead) {
    tree_.OpenObject(key_);
  } else if (!std::exchange(awaits_root_, false)) {
    if (!EndsOrStartsWithOneOf(text.substr(1), "\"}")) return false;
    tree_.OpenObject(std::nullopt);
  }
  text.remove_prefix(1);
  return true;
}

bool JsonScanner::TakeValue(std::string_view& text, bool is_whole_line) {
  std::string_view rest = text;
  const bool quoted = Skip(rest, "\"");
  std::optional<Decimal> number = TakeDecimal(rest);
  if (!number || (quoted && !Skip(rest, "\""))) return false;
  if (rest.size() > 1 && is_whole_line && number->billionths == 0) TakeDecimalComma(rest, *number);
  // Anything else after it makes it the timestamp of a log line, or part of a tensor.
  if (!EndsOrStartsWithOneOf(rest, ",]")) return false;
  tree_.Value(*number);
  text = rest;
  return true;
}

bool JsonScanner::TakeKey(std::string_view& text, bool is_whole_line) {
  std::size_t end = FindKeyEnd(text);
  if (end == kNowhere) {
    tree_.CheckText(text.size() - 1);
    // Old releases name some kernels with stray bytes, which may hold a line break.
    if (!Contains(text, "KernelTimer/")) return false;
    key_ = text.substr(1);
    key_state_ = KeyState::kBroken;
    text.remove_prefix(text.size());
    return true;
  }
  if (text.substr(1, end - 1) == kRootKey) return false;  // The next report: this one was cut off.
  if (const std::string_view line = TrimRight(text); is_whole_line && IsOneWorkloadKey(line, end)) {
    end = line.size() - kKeyEnd.size();
  }
  tree_.CheckText(end - 1);
  key_ = Unescape(text.substr(1, end - 1), unescaped_);
  key_state_ = KeyState::kRead;
  text.remove_prefix(text.find(':', end) + 1);
  return true;
}

bool JsonScanner::TakeRestOfKey(std::string_view& text) {
  const std::string_view line = TrimRight(text);
  if (!line.ends_with(kKeyEnd) || FindJsonStart(line, false)) return false;
  const std::size_t end = line.size() - kKeyEnd.size();
  tree_.CheckText(key_.size() + end);
  key_.append("\n").append(line.substr(0, end));
  key_state_ = KeyState::kRead;
  text.remove_prefix(line.size() - 1);
  return true;
}

bool JsonScanner::TakeString(std::string_view& text) {
  key_state_ = KeyState::kNone;
  if (text.starts_with("\"ArmNN\":")) return false;
  const std::size_t end = FindStringEnd(text);
  std::string_view value = text.substr(1, end - 1);
  tree_.CheckText(value.size());
  if (end == kNowhere && value.ends_with(',')) value.remove_suffix(1);
  tree_.Field(key_, Unescape(value, unescaped_));
  text.remove_prefix(end == kNowhere ? text.size() : end + 1);
  return true;
}

bool JsonScanner::TakeBareValue(std::string_view& text) {
  std::string_view rest = text;
  const std::string_view value =
      TakeWhile(rest, [](char c) { return IsDigit(c) || IsLetter(c) || c == '.' || c == '-'; });
  if (value.empty() || !EndsOrStartsWithOneOf(rest, ",}")) return false;
  tree_.CheckText(value.size());
  tree_.Field(key_, value);
  key_state_ = KeyState::kNone;
  text = rest;
  return true;
}

}  // namespace inferlap::report
