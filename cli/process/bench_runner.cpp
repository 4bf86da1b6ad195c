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
#include <thread>
#include <vector>

#include "inferlap/decoder/error.hpp"
#include "io/files.hpp"
#include "process/child_process.hpp"

namespace inferlap::cli {
namespace {

constexpr std::string_view kPlaceholder = "{}";

// The path holds nothing that a shell would read, so `{}` can stand inside any quotes, at any
// depth of `sh -c` or `ssh`. No escaping could promise that.
std::string WithProfilePath(std::string command, const std::string& path) {
  for (std::size_t at = command.find(kPlaceholder); at != std::string::npos;
       at = command.find(kPlaceholder, at + path.size())) {
    command.replace(at, kPlaceholder.size(), path);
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

// Gives the command, and all that it started, a moment to tidy up.
void StopCommand(ChildProcess& child, int signal) {
  using namespace std::chrono_literals;
  child.Signal(signal);
  const auto deadline = std::chrono::steady_clock::now() + 1s;
  while ((!child.Poll() || child.Signal(0)) && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(10ms);
  }
  child.Signal(SIGKILL);
}

ChildEnd AwaitCommand(ChildProcess& child, HeldSignals& signals) {
  while (!child.Poll()) {
    if (const auto stop = signals.Wait(std::chrono::seconds(1))) {
      StopCommand(child, stop->signal);
      throw Error(fmt::format("stopped by a signal ({})", strsignal(stop->signal)));
    }
  }
  return child.Wait();
}

// Some runtimes take the path for a prefix, and add a date and an extension.
std::vector<std::filesystem::path> WrittenAt(const std::filesystem::path& prefix) {
  if (std::filesystem::is_regular_file(prefix) && !std::filesystem::is_empty(prefix))
    return {prefix};
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(prefix.parent_path())) {
    if (entry.is_regular_file() && entry.file_size() != 0) files.push_back(entry.path());
  }
  return files;
}

}  // namespace

bool HasPlaceholder(std::string_view command) {
  return command.find(kPlaceholder) != std::string_view::npos;
}

BenchRunner::BenchRunner() : folder_(MakePrivateFolder()) {}

BenchRunner::~BenchRunner() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path BenchRunner::Run(const std::string& command, std::string_view title) {
  // Scripts rely on the extension, which --keep passes on to the files that it writes.
  const std::filesystem::path profile = folder_ / "run" / "profile.bin";
  const std::filesystem::path output = folder_ / "output.log";
  const std::filesystem::path errors = folder_ / "errors.log";
  std::filesystem::remove_all(profile.parent_path());
  std::filesystem::create_directory(profile.parent_path());

  // The streams are kept apart, so that a log line cannot land in the middle of a report.
  const auto input_file = OpenStream("/dev/null", "re");
  const auto output_file = OpenStream(output, "we");
  const auto errors_file = OpenStream(errors, "we");
  ChildProcess child({"/bin/sh", "-c", WithProfilePath(command, profile)},
                     {.input = fileno(input_file.get()),
                      .output = fileno(output_file.get()),
                      .errors = fileno(errors_file.get()),
                      .own_group = true});
  const ChildEnd end = AwaitCommand(child, signals_);

  std::vector<std::filesystem::path> results;
  if (HasPlaceholder(command)) {
    results = WrittenAt(profile);
  } else if (const auto& stream = std::filesystem::is_empty(output) ? errors : output;
             !std::filesystem::is_empty(stream)) {
    results = {stream};
  }
  if (end.Succeeded() && results.size() == 1) return results.front();
  std::string cause = end.Describe();
  if (end.Succeeded()) {
    cause = HasPlaceholder(command) ? "wrote nothing to {}" : "has no {} and printed no profile";
    if (!results.empty()) cause = "wrote several profiles to {}, where a run must write just one";
  }
  // Some runtimes log their errors on standard output.
  throw Error(fmt::format("{} {}: {}{}{}", title, cause, command, LastLinesOf(output),
                          LastLinesOf(errors)));
}

}  // namespace inferlap::cli
