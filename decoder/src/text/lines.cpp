#include "text/lines.hpp"

#include <algorithm>

#include "text/text.hpp"

namespace inferlap::text {

void LineSplitter::Feed(std::string_view text) {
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
    ++offset_;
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
  std::size_t colours = held_.size();
  if (held_.find('\x1B') != kNowhere) RemoveColours(held_);
  colours -= held_.size();
  // A window that was mostly colours is filled up first.
  if (ends || held_.size() > window_ / 2) held_.erase(0, Deliver(held_, ends));
  offset_ += colours;
}

inline std::size_t LineSplitter::Deliver(std::string_view text, bool ends) {
  std::size_t used = text.empty() ? 0 : sink_.OnLine({text, Here(), begins_, ends});
  if (ends) used = text.size();
  offset_ += used;
  begins_ = ends;
  return used;
}

}  // namespace inferlap::text
