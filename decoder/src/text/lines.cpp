#include "text/lines.hpp"

#include <algorithm>
#include <utility>

#include "text/text.hpp"

namespace inferlap::text {

void LineSplitter::Feed(std::string_view bytes) {
  if (encoding_ == Encoding::kUtf8) return Split(bytes);
  undecoded_ += bytes;
  if (encoding_ == Encoding::kUnknown && undecoded_.size() >= 4) DetectEncoding();
  if (encoding_ == Encoding::kUtf8) {
    Split(std::exchange(undecoded_, {}));
  } else if (encoding_ != Encoding::kUnknown) {
    SplitUtf16();
  }
}

void LineSplitter::Finish() {
  if (encoding_ == Encoding::kUnknown) {
    DetectEncoding();
    Feed({});
  }
  DeliverHeld(true);
}

void LineSplitter::DetectEncoding() {
  std::string_view rest = undecoded_;
  // Without a byte-order mark, UTF-16 shows by the NUL in each of its first two characters.
  const auto has_nuls_at = [&](std::size_t high) {
    return rest.size() >= 4 && rest[high] == '\0' && rest[high + 2] == '\0' &&
           rest[1 - high] != '\0' && rest[3 - high] != '\0';
  };
  if (Skip(rest, "\xFF\xFE") || has_nuls_at(1)) {
    encoding_ = Encoding::kUtf16Little;
  } else if (Skip(rest, "\xFE\xFF") || has_nuls_at(0)) {
    encoding_ = Encoding::kUtf16Big;
  } else {
    encoding_ = Encoding::kUtf8;
    Skip(rest, "\xEF\xBB\xBF");
  }
  offset_ = undecoded_.size() - rest.size();
  undecoded_.erase(0, offset_);
}

void LineSplitter::SplitUtf16() {
  const std::size_t high = encoding_ == Encoding::kUtf16Little ? 1 : 0;
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(undecoded_[at]); };
  std::u16string units(undecoded_.size() / 2, u'\0');
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i] = static_cast<char16_t>(byte(2 * i + high) << 8 | byte(2 * i + 1 - high));
  }
  // The other half of a surrogate pair is in the next chunk.
  if (!units.empty() && (units.back() & 0xFC00) == 0xD800) units.pop_back();
  undecoded_.erase(0, 2 * units.size());
  std::string text;
  AppendUtf8(units, text);
  Split(text);
}

void LineSplitter::Split(std::string_view text) {
  std::size_t feed = text.find('\n');
  std::size_t carriage = text.find('\r');
  std::size_t escape = text.find('\x1B');
  std::size_t start = 0;
  for (std::size_t end = 0; (end = std::min(feed, carriage)) != kNowhere; start = end + 1) {
    const std::string_view line = text.substr(start, end - start);
    if (held_.empty() && escape > end && line.size() <= window_) {
      Deliver(line, true);
    } else {
      Hold(line);
      DeliverHeld(true);
      if (escape < end) escape = text.find('\x1B', end);
    }
    offset_ += encoding_ == Encoding::kUtf8 ? 1 : 2;
    if (end == feed) {
      ++feeds_;
      feed = text.find('\n', end + 1);
    } else {
      ++returns_;
      carriage = text.find('\r', end + 1);
    }
  }
  Hold(text.substr(start));
}

void LineSplitter::Hold(std::string_view text) {
  while (held_.size() + text.size() > window_) {
    const std::size_t room = window_ - held_.size();
    held_ += text.substr(0, room);
    text.remove_prefix(room);
    DeliverHeld(false);
  }
  held_ += text;
}

void LineSplitter::DeliverHeld(bool ends) {
  std::uint64_t colours = 0;
  if (held_.find('\x1B') != kNowhere) {
    colours = SizeInInput(held_);
    RemoveColours(held_);
    colours -= SizeInInput(held_);
  }
  // A window that was mostly colours is filled up first.
  if (ends || held_.size() > window_ / 2) held_.erase(0, Deliver(held_, ends));
  offset_ += colours;
}

inline std::size_t LineSplitter::Deliver(std::string_view text, bool ends) {
  std::size_t used = text.empty() ? 0 : sink_.OnLine({text, Here(), begins_, ends});
  if (ends) used = text.size();
  offset_ += SizeInInput(text.substr(0, used));
  begins_ = ends;
  return used;
}

std::uint64_t LineSplitter::SizeInInput(std::string_view text) const {
  if (encoding_ == Encoding::kUtf8) return text.size();
  std::uint64_t units = 0;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if ((byte & 0xC0) != 0x80) units += byte >= 0xF0 ? 2 : 1;
  }
  return 2 * units;
}

}  // namespace inferlap::text
