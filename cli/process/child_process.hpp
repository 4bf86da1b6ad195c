// Starts another program and follows it to its end.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace inferlap::cli {

struct ChildOptions {
  // Descriptors of ours that become its standard streams. By default it shares ours.
  std::optional<int> input;
  std::optional<int> output;
  std::optional<int> errors;
  // It leads a new process group, so that signals reach all that it starts. Such a program cannot
  // read from the terminal, and is ended if it tries.
  bool own_group = false;
};

struct ChildEnd {
  int status = 0;  // As a shell gives it: 128 + N after signal N.
  int signal = 0;  // 0 if it exited by itself.

  [[nodiscard]] bool Succeeded() const { return status == 0; }
  // Such as "exited with status 3" or "was ended by signal 6 (Aborted)".
  [[nodiscard]] std::string Describe() const;
};

class ChildProcess {
 public:
  // Looks the first word up in PATH; no shell reads the words. The program starts with no signal
  // blocked. Throws Error if it cannot be started.
  explicit ChildProcess(std::vector<std::string> words, const ChildOptions& options = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  // Kills the program if it still runs.
  ~ChildProcess();

  // Empty while it runs.
  std::optional<ChildEnd> Poll();
  ChildEnd Wait();
  // Returns whether anything was left to signal. A group can outlive the program that leads it.
  bool Signal(int signal) const;  // NOLINT(modernize-use-nodiscard)

 private:
  void Reap(int flags) noexcept;

  pid_t pid_ = 0;
  bool own_group_ = false;
  std::optional<ChildEnd> end_;
};

// Starts a program in a session of its own, to outlive us and our terminal. It gets /dev/null for
// each stream that is not given. Throws Error.
pid_t StartDetached(std::vector<std::string> words, const ChildOptions& options);

}  // namespace inferlap::cli
