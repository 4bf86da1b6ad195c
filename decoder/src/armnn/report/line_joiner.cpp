#include "armnn/report/line_joiner.hpp"

#include <algorithm>

namespace inferlap::report {
namespace {

constexpr std::size_t kMostHeldParts = 4;

// Other output that breaks into a line nearly always holds a space.
bool IsOneWord(std::string_view text) {
  return std::all_of(text.begin(), text.end(),
                     [](char c) { return c > ' ' && c != '"' && c < 127; });
}

bool IsPrintedValue(std::string_view text) {
  Skip(text, "-");
  if (text.ends_with(',')) text.remove_suffix(1);
  return ParseUsualDecimal(text).has_value();
}

bool IsPrintedKey(std::string_view key) {
  key = WithoutSerial(key);
  for (const std::string_view known : {kWallTime, kWallStart, kWallStop}) {
    if (key == known) return true;
  }
  if (key == kSynchronisationEvent || key == kAllocationEvent) return true;
  if (const std::size_t colon = key.find(": "); Contains(key.substr(0, colon), "KernelTimer/")) {
    if (colon == kNowhere) return false;
    key.remove_prefix(colon + 2);
    return IsOneWord(key.substr(0, std::min(key.find(" GWS["), key.find(" LWS["))));
  }
  // A tensor's role, such as "Input 0".
  const std::size_t space = std::min(key.find(' '), key.size());
  std::string_view number = TrimLeft(key.substr(space));
  TakeWhile(number, IsDigit);
  return IsOneWord(key.substr(0, space)) && number.empty();
}

bool IsPrintedField(std::string_view text) {
  if (text.ends_with(',')) text.remove_suffix(1);
  text.remove_prefix(1);
  const std::string_view key = TakeWhile(text, [](char c) { return c != '"'; });
  // A workload's parameters have a space before the colon.
  if ((!Skip(text, R"(": ")") && !Skip(text, R"(" : ")")) || !text.ends_with('"')) return false;
  const std::string_view value = text.substr(0, text.size() - 1);
  if (key == "type") return value == "Event" || value == "Measurement";
  return !Contains(key, ":") && IsOneWord(value);
}

bool IsPrintedJsonLine(std::string_view text) {
  text = Trim(text);
  if (!text.starts_with('"')) return IsPrintedValue(text);
  if (text.size() > 4 && (text.ends_with("\": {") || text.ends_with("\": ["))) {
    return IsPrintedKey(text.substr(1, text.size() - 5));
  }
  return IsPrintedField(text);
}

// A quick test, since it sees every key.
bool StopsShortOfJsonLine(std::string_view indented) {
  const std::string_view text = Trim(indented);
  if (text.empty()) return Contains(indented, "\t");
  if (indented.size() == text.size() || text.ends_with("\": {") || text.ends_with("\",")) {
    return false;
  }
  if (text.front() == '"') return !IsPrintedJsonLine(text);
  return (IsDigit(text.front()) || text.front() == '-') && text.back() != ',' &&
         !IsPrintedValue(text);
}

// A name in 50 columns or more, then three numbers and a device in 20 each.
bool IsPrintedRow(std::string_view text) {
  constexpr std::size_t kRowWidth = 130;
  constexpr std::size_t kDeviceWidth = 20;
  text = TrimRight(text);
  return text.size() >= kRowWidth && IsLetter(text.back()) &&
         IsDigit(text[text.size() - kDeviceWidth - 1]) && text[text.size() - kDeviceWidth] == ' ';
}

// The spaces before a row's device may have gone, as those at the end of a line do.
bool IsDeviceOfRow(std::string_view row, std::string_view device) {
  row = TrimRight(row);
  const bool is_indented = device.starts_with(' ');
  device = Trim(device);
  return is_indented && !row.empty() && IsDigit(row.back()) && !device.empty() &&
         std::all_of(device.begin(), device.end(), IsLetter);
}

}  // namespace

std::size_t LineJoiner::OnLine(const Line& line) {
  const bool is_whole = line.begins && line.ends;
  if (!held_.empty()) {
    if (is_whole && Join(line.text)) return 0;
    Release(is_whole && MayBeLaterPart(line.text) ? held_.size() / kMostHeldParts : held_.size());
  }
  if (held_.empty() && !(is_whole && MayGoOn(line.text))) return sink_.OnLine(line);
  held_.push_back({std::string(line.text), line.place});
  return 0;
}

bool LineJoiner::MayGoOn(std::string_view line) const {
  if (open_.json) return StopsShortOfJsonLine(open_.prefix.Strip(line));
  return open_.table && !IsPrintedRow(open_.prefix.Strip(line));
}

bool LineJoiner::MayBeLaterPart(std::string_view line) const {
  const std::string_view text = Continuation(line);
  if (open_.json) return !text.empty() && !IsBlank(text.front());
  return open_.table && !IsPrintedRow(text);
}

// A logger gives each part its prefix, and a space after it.
std::string_view LineJoiner::Continuation(std::string_view line) const {
  std::string_view text = open_.prefix.Strip(line);
  if (text.size() < line.size()) Skip(text, " ");
  return text;
}

bool LineJoiner::MakesALine(std::string_view first, std::string_view rest) const {
  const std::string joined = std::string(first).append(rest);
  if (open_.table) return !IsPrintedRow(rest) && IsPrintedRow(joined);
  if (!open_.json) return false;
  if (Trim(first).empty())
    return !open_.json->FitsIndentation(rest) && open_.json->FitsIndentation(joined);
  return IsPrintedJsonLine(joined);
}

// Tries the fewest parts first, since those held before them may be other output.
bool LineJoiner::Join(std::string_view line) {
  std::string rest(Continuation(line));
  for (std::size_t first = held_.size(); first-- > 0;) {
    if (MakesALine(open_.prefix.Strip(held_[first].text), rest)) {
      held_[first].text += rest;
      held_.resize(first + 1);
      Release(held_.size());
      return true;
    }
    rest.insert(0, Continuation(held_[first].text));
  }
  if (!open_.table || !IsDeviceOfRow(held_.back().text, Continuation(line))) return false;
  held_.back().text += Continuation(line);
  Release(held_.size());
  return true;
}

void LineJoiner::Release(std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) sink_.OnLine({held_[i].text, held_[i].place});
  held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(count));
}

}  // namespace inferlap::report
