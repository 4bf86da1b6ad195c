#include "process/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "inferlap/decoder/error.hpp"

namespace inferlap::cli {
namespace {

pid_t SpawnChild(std::vector<std::string> words, const ChildOptions& options, bool detached) {
  if (words.empty()) throw Error("the command is empty");
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  // If our parent left SIGCHLD ignored, the kernel would discard the exit status.
  std::signal(SIGCHLD, SIG_DFL);

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  const auto connect = [&](std::optional<int> ours, int stream) {
    if (ours) {
      posix_spawn_file_actions_adddup2(&streams, *ours, stream);
    } else if (detached) {
      posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
    }
  };
  connect(options.input, STDIN_FILENO);
  connect(options.output, STDOUT_FILENO);
  connect(options.errors, STDERR_FILENO);

  // What we block or ignore for our own sake would otherwise be inherited.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  for (const int signal : {SIGINT, SIGPIPE, SIGXFSZ}) sigaddset(&signals, signal);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  const int flags =
      (detached ? POSIX_SPAWN_SETSID : 0) | (options.own_group ? POSIX_SPAWN_SETPGROUP : 0);
  posix_spawnattr_setflags(
      &attributes, static_cast<short>(flags | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF));

  pid_t pid = 0;
  const int error = posix_spawnp(&pid, argv[0], &streams, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw Error(fmt::format("cannot start {}: {}", argv[0], std::strerror(error)));
  return pid;
}

}  // namespace

std::string ChildEnd::Describe() const {
  if (signal == 0) return fmt::format("exited with status {}", status);
  return fmt::format("was ended by signal {} ({})", signal, strsignal(signal));
}

ChildProcess::ChildProcess(std::vector<std::string> words, const ChildOptions& options)
    : pid_(SpawnChild(std::move(words), options, false)), own_group_(options.own_group) {}

ChildProcess::~ChildProcess() {
  if (!end_) Signal(SIGKILL);
  Wait();
}

std::optional<ChildEnd> ChildProcess::Poll() {
  if (!end_) Reap(WNOHANG);
  return end_;
}

ChildEnd ChildProcess::Wait() {
  while (!end_) Reap(0);
  return *end_;
}

bool ChildProcess::Signal(int signal) const {
  return own_group_ ? kill(-pid_, signal) == 0 : !end_ && kill(pid_, signal) == 0;
}

void ChildProcess::Reap(int flags) noexcept {
  constexpr int kAfterSignal = 128;
  constexpr int kUnknown = 127;
  int status = 0;
  const pid_t ended = waitpid(pid_, &status, flags | (own_group_ ? WUNTRACED : 0));
  if (ended == 0 || (ended < 0 && errno == EINTR)) return;
  if (ended < 0) {
    end_ = ChildEnd{.status = kUnknown};
  } else if (WIFSTOPPED(status)) {
    const int signal = WSTOPSIG(status);
    if (signal != SIGTTIN && signal != SIGTTOU) return;
    Signal(SIGKILL);
    waitpid(pid_, nullptr, 0);
    end_ = ChildEnd{.status = kAfterSignal + signal, .signal = signal};
  } else if (WIFSIGNALED(status)) {
    end_ = ChildEnd{.status = kAfterSignal + WTERMSIG(status), .signal = WTERMSIG(status)};
  } else {
    end_ = ChildEnd{.status = WEXITSTATUS(status)};
  }
}

pid_t StartDetached(std::vector<std::string> words, const ChildOptions& options) {
  return SpawnChild(std::move(words), options, true);
}

}  // namespace inferlap::cli
