// Turns the signals that would end the program into requests that it can answer in good order.
#pragma once

#include <chrono>
#include <csignal>
#include <optional>

namespace inferlap::cli {

struct StopRequest {
  int signal = SIGTERM;
  bool from_terminal = false;  // Then our children have had it too.
};

// While one lives, Ctrl-C, SIGTERM and SIGHUP wait to be asked for. Make it before any thread.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  // Discards those that are still waiting.
  ~HeldSignals();

  // Also returns early, with nothing, when a child ends.
  std::optional<StopRequest> Wait(std::chrono::milliseconds timeout);

 private:
  sigset_t held_{};
  sigset_t before_{};
};

}  // namespace inferlap::cli
