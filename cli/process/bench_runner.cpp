#include "process/bench_runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <memory>

#include "inferlap/decoder/error.hpp"
#include "io/files.hpp"
#include "process/child_process.hpp"

namespace inferlap::cli {
namespace {

constexpr std::string_view kCapturePlaceholder = "{}";

// The path holds nothing that a shell would read, so `{}` can stand inside any quotes, at any
// depth of `sh -c` or `ssh`. No escaping could promise that.
std::string WithCapturePath(std::string command, const std::string& path) {
  for (std::size_t at = command.find(kCapturePlaceholder); at != std::string::npos;
       at = command.find(kCapturePlaceholder, at + path.size())) {
    command.replace(at, kCapturePlaceholder.size(), path);
  }
  return command;
}

std::unique_ptr<std::FILE, int (*)(std::FILE*)> OpenStream(const std::string& path,
                                                           const char* mode) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) throw Error(fmt::format("{}: {}", path, std::strerror(errno)));
  return {file, std::fclose};
}

// The console would show a tab as an escape.
std::string WithoutTabs(std::string_view line) {
  constexpr std::size_t kTabStop = 8;
  std::string text;
  for (const char c : line) {
    if (c == '\t') {
      text.append(kTabStop - text.size() % kTabStop, ' ');
    } else {
      text += c;
    }
  }
  return text;
}

// Each begins with a newline.
std::string LastLinesOf(const std::filesystem::path& path) {
  constexpr std::streamoff kBytes = 4096;
  constexpr std::size_t kLines = 20;
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  file.seekg(std::max<std::streamoff>(std::streamoff{file.tellg()} - kBytes, 0));
  std::deque<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    if (line.ends_with('\r')) line.pop_back();
    lines.push_back(WithoutTabs(line));
    if (lines.size() > kLines) lines.pop_front();
  }
  std::string text;
  for (const std::string& line : lines) text += "\n" + line;
  return text;
}

// `held` must be blocked, and include SIGCHLD.
ChildEnd AwaitCommand(ChildProcess& child, const sigset_t& held) {
  int stop = 0;
  std::optional<ChildEnd> end = child.Poll();
  for (; !end; end = child.Poll()) {
    const timespec patience{.tv_sec = 1};
    const int signal = sigtimedwait(&held, nullptr, &patience);
    if (signal == SIGCHLD) continue;
    if (stop != 0) break;  // It has had its moment to tidy up.
    if (signal < 0) continue;
    stop = signal;
    child.Signal(signal);
  }
  if (stop != 0 || !end) throw Error(fmt::format("stopped by a signal ({})", strsignal(stop)));
  return *end;
}

}  // namespace

bool WritesCapture(std::string_view command) {
  return command.find(kCapturePlaceholder) != std::string_view::npos;
}

BenchRunner::BenchRunner() : folder_(MakePrivateFolder()) {
  sigemptyset(&held_);
  sigaddset(&held_, SIGCHLD);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    // What `nohup` made us ignore stays ignored.
    if (action.sa_handler != SIG_IGN) sigaddset(&held_, signal);
  }
  pthread_sigmask(SIG_BLOCK, &held_, &previous_);
}

BenchRunner::~BenchRunner() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
  pthread_sigmask(SIG_SETMASK, &previous_, nullptr);
}

std::filesystem::path BenchRunner::Run(const std::string& command, std::string_view title) {
  const std::filesystem::path capture = folder_ / "capture.bin";
  const std::filesystem::path output = folder_ / "output.log";
  const std::filesystem::path errors = folder_ / "errors.log";
  std::filesystem::remove(capture);

  // The streams are kept apart, so that a log line cannot land in the middle of a report.
  const auto input_file = OpenStream("/dev/null", "re");
  const auto output_file = OpenStream(output, "we");
  const auto errors_file = OpenStream(errors, "we");
  ChildProcess child({"/bin/sh", "-c", WithCapturePath(command, capture)},
                     {.input = fileno(input_file.get()),
                      .output = fileno(output_file.get()),
                      .errors = fileno(errors_file.get())});
  const ChildEnd end = AwaitCommand(child, held_);

  const bool printed = !std::filesystem::is_empty(output);
  std::filesystem::path result = WritesCapture(command) ? capture : printed ? output : errors;
  if (end.Succeeded() && std::filesystem::exists(result) && !std::filesystem::is_empty(result)) {
    return result;
  }
  std::string cause = end.Describe();
  if (end.Succeeded()) {
    cause = WritesCapture(command) ? "wrote nothing to {}" : "has no {} and printed no report";
  }
  // Arm NN logs its errors on standard output.
  throw Error(fmt::format("{} {}: {}{}{}", title, cause, command, LastLinesOf(output),
                          LastLinesOf(errors)));
}

}  // namespace inferlap::cli
