// Splits UTF-8 into plain lines, whatever their line ends and colours.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace inferlap::text {

struct Place {
  std::uint64_t offset = 0;  // In bytes of the input.
  std::uint64_t line = 1;
};

// A line that is not empty, or a window onto a long one.
struct Line {
  std::string_view text;
  Place place;
  bool begins = true;
  bool ends = true;
};

class LineSink {
 public:
  virtual ~LineSink() = default;
  // For a window that does not reach the end of its line, this returns how many bytes were used,
  // which must be at least half. The rest comes again at the start of the next window.
  virtual std::size_t OnLine(const Line& line) = 0;
};

class LineSplitter {
 public:
  // A line longer than `window` comes in parts, so that no line has to fit in memory.
  LineSplitter(LineSink& sink, std::size_t window) : sink_(sink), window_(window) {}

  void Feed(std::string_view text);
  void Finish() { DeliverHeld(true); }

  // Where the next line would begin.
  [[nodiscard]] Place Here() const { return {offset_, 1 + (feeds_ > 0 ? feeds_ : returns_)}; }

 private:
  void Hold(std::string_view text);
  std::size_t Deliver(std::string_view text, bool ends);
  void DeliverHeld(bool ends);

  LineSink& sink_;
  std::size_t window_;
  std::string held_;  // The start of a line whose end has not come.
  bool begins_ = true;
  std::uint64_t offset_ = 0;
  std::uint64_t feeds_ = 0;
  std::uint64_t returns_ = 0;
};

}  // namespace inferlap::text
