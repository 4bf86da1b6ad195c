#include "io/console.hpp"

#include <fmt/format.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace inferlap::cli {
namespace {

bool IsCapableTerminal(int fd) {
  const char* term = std::getenv("TERM");
  return ::isatty(fd) != 0 && (term == nullptr || std::string_view(term) != "dumb");
}

Terminal TerminalAt(int fd) {
  const char* no_colour = std::getenv("NO_COLOR");
  Terminal terminal{IsCapableTerminal(fd) && (no_colour == nullptr || *no_colour == '\0')};
  winsize size{};
  if (::ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) terminal.columns = size.ws_col;
  return terminal;
}

std::atomic<int> status_lines = 0;

class Console {
 public:
  static Console& Get() {
    static Console console;
    return console;
  }

  void Log(spdlog::level::level_enum level, std::string_view message) {
    // A message of ours may have several lines, and all else in it is made harmless.
    std::string shown;
    for (std::size_t at = 0; at <= message.size();) {
      const std::string_view line = message.substr(at, message.find('\n', at) - at);
      shown += (at == 0 ? "" : "\n  ") + Printable(line);
      at += line.size() + 1;
    }
    const std::lock_guard lock(mutex_);
    Draw("");
    logger_.log(level, spdlog::string_view_t(shown));
  }

  void SetQuiet(bool quiet) {
    logger_.set_level(quiet ? spdlog::level::warn : spdlog::level::info);
  }

  void SetStatus(std::string_view text) {
    const std::lock_guard lock(mutex_);
    if (on_terminal_ && logger_.should_log(spdlog::level::info)) Draw(text);
  }

 private:
  Console()
      : logger_("inferlap", std::make_shared<spdlog::sinks::ansicolor_stderr_sink_st>(
                                TerminalAt(STDERR_FILENO).colour ? spdlog::color_mode::always
                                                                 : spdlog::color_mode::never)) {
    logger_.set_pattern("%n: %^%l:%$ %v");
  }

  // Wrapping is off meanwhile, because a line that wrapped could not be erased.
  void Draw(std::string_view status) {
    if (status.empty() && !shows_status_) return;
    std::fputs(fmt::format("\r\033[K\033[?7l{}\033[?7h", Printable(status)).c_str(), stderr);
    shows_status_ = !status.empty();
  }

  std::mutex mutex_;
  spdlog::logger logger_;
  bool on_terminal_ = IsCapableTerminal(STDERR_FILENO);
  bool shows_status_ = false;
};

}  // namespace

void LogError(std::string_view message) { Console::Get().Log(spdlog::level::err, message); }
void LogWarning(std::string_view message) { Console::Get().Log(spdlog::level::warn, message); }
void LogNote(std::string_view message) { Console::Get().Log(spdlog::level::info, message); }
void SetQuiet(bool quiet) { Console::Get().SetQuiet(quiet); }

Terminal TerminalFor(const std::string& output) {
  return output == "-" ? TerminalAt(STDOUT_FILENO) : Terminal();
}

StatusLine::StatusLine(std::chrono::milliseconds delay)
    : next_(std::chrono::steady_clock::now() + delay), depth_(++status_lines) {}

StatusLine::~StatusLine() {
  --status_lines;
  Console::Get().SetStatus("");
}

void StatusLine::Show(std::string_view text) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_ || depth_ < status_lines) return;
  next_ = now + std::chrono::milliseconds(100);
  Console::Get().SetStatus(text);
}

void StatusLine::ShowBar(std::string_view label, double fraction) {
  constexpr int kWidth = 30;
  const int percent = static_cast<int>(100 * std::clamp(fraction, 0.0, 1.0));
  std::string bar;
  for (int i = 0; i < kWidth; ++i) bar += i < percent * kWidth / 100 ? "█" : "░";
  Show(fmt::format("{} {:3}%  {}", bar, percent, label));
}

}  // namespace inferlap::cli
