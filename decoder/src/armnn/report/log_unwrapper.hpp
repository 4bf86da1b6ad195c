// Gives back the lines that a program printed, where a logger stored them in a form of its own.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "armnn/report/syntax.hpp"

namespace inferlap::report {

// What the program printed, if `line` is a record of Docker's JSON log.
std::optional<std::string> TextOfDockerRecord(std::string_view line);

class LogUnwrapper final : LineSink {
 public:
  LogUnwrapper(LineSink& sink, std::size_t window) : sink_(sink), lines_(*this, window) {}

  // Passes a whole line on to the sink, as it was printed.
  void Take(const Line& line, bool in_report) {
    if (line.text.starts_with(R"({"log":)")) {
      // A record holds a line with its end, or 16 KiB of a longer one.
      if (const std::optional<std::string> text = TextOfDockerRecord(line.text)) {
        place_ = line.place;
        return lines_.Feed(*text);
      }
    }
    tabs_are_escaped_ = tabs_are_escaped_ || (!in_report && Contains(line.text, "#011\""));
    sink_.OnLine(tabs_are_escaped_ ? Line{WithTabs(line.text), line.place} : line);
  }

  void Finish() { lines_.Finish(); }

 private:
  std::size_t OnLine(const Line& line) override {
    return sink_.OnLine({line.text, place_, line.begins, line.ends});
  }

  // rsyslog writes a tab as its number in octal.
  std::string_view WithTabs(std::string_view text) {
    constexpr std::string_view kEscapedTab = "#011";
    unescaped_.clear();
    for (std::size_t at = 0; (at = text.find(kEscapedTab)) != kNowhere;) {
      unescaped_.append(text.substr(0, at)) += '\t';
      text.remove_prefix(at + kEscapedTab.size());
    }
    return unescaped_.append(text);
  }

  LineSink& sink_;
  LineSplitter lines_;
  Place place_;
  bool tabs_are_escaped_ = false;
  std::string unescaped_;
};

}  // namespace inferlap::report
