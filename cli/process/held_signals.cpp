#include "process/held_signals.hpp"

#include <ctime>

namespace inferlap::cli {

HeldSignals::HeldSignals() {
  sigemptyset(&held_);
  for (const int signal : {SIGINT, SIGTERM, SIGCHLD}) sigaddset(&held_, signal);
  // A blocked signal arrives even if it is ignored, which would defeat nohup.
  struct sigaction hang_up {};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaddset(&held_, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &held_, &before_);
}

HeldSignals::~HeldSignals() {
  const timespec no_wait{};
  while (sigtimedwait(&held_, nullptr, &no_wait) > 0) {
  }
  pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

std::optional<StopRequest> HeldSignals::Wait(std::chrono::milliseconds timeout) {
  const timespec wait{.tv_sec = static_cast<time_t>(timeout.count() / 1000),
                      .tv_nsec = static_cast<long>(timeout.count() % 1000 * 1'000'000)};
  siginfo_t info{};
  const int signal = sigtimedwait(&held_, &info, &wait);
  if (signal != SIGINT && signal != SIGTERM && signal != SIGHUP) return std::nullopt;
  return StopRequest{.signal = signal,
                     .from_terminal = signal == SIGINT && info.si_code == SI_KERNEL};
}

}  // namespace inferlap::cli
