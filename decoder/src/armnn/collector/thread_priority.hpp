// Sets how eagerly the calling thread is scheduled, by how fast bytes arrive.
#pragma once

#include <chrono>
#include <cstddef>

namespace inferlap::collector {

// A reader that runs the moment it wakes takes the core from Arm NN's sending thread, and on a busy
// machine Arm NN then runs out of buffers and aborts. A reader that waits its turn lets a fast
// sender's socket overflow. So it waits its turn until the stream is fast.
class ThreadPriority {
 public:
  ThreadPriority();

  // A newcomer may be fast from its first packet, so it is met eagerly for a moment.
  void OnArrival(std::chrono::steady_clock::time_point now);
  void OnRead(std::size_t bytes, std::chrono::steady_clock::time_point now);

 private:
  void Schedule(bool eager);

  bool ours_to_set_;  // Not if the user has chosen a policy, as with chrt.
  int nice_;
  bool eager_ = false;
  std::size_t window_bytes_ = 0;
  std::chrono::steady_clock::time_point window_end_;
  std::chrono::steady_clock::time_point eager_until_;
};

}  // namespace inferlap::collector
