// Standard error and the terminal: messages, colour and progress. Results never pass through here.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "inferlap/exporters/terminal.hpp"

namespace inferlap::cli {

// Each makes the message printable first, so it may hold text from an input. Thread-safe.
void LogError(std::string_view message);
void LogWarning(std::string_view message);
void LogNote(std::string_view message);
// Silences notes and status lines.
void SetQuiet(bool quiet);

// Colour only on a terminal, and never with NO_COLOR. An output other than "-" is no terminal.
Terminal TerminalFor(const std::string& output);

// One line on standard error that is rewritten in place, and only on a terminal. It is erased
// before any message, and when it is destroyed. Where several exist, the newest shows.
class StatusLine {
 public:
  // It stays hidden for `delay`, so that short work shows nothing.
  explicit StatusLine(std::chrono::milliseconds delay = std::chrono::milliseconds(300));
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  // Calls that follow each other within a tenth of a second are ignored.
  void Show(std::string_view text);
  void ShowBar(std::string_view label, double fraction);

 private:
  std::chrono::steady_clock::time_point next_;
  int depth_;
};

}  // namespace inferlap::cli
