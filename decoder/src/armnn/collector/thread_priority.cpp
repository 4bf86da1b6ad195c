#include "armnn/collector/thread_priority.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

namespace inferlap::collector {
namespace {

// The kernel's sched_attr, which glibc declares only from 2.41.
struct SchedulingRequest {
  std::uint32_t size = sizeof(SchedulingRequest);
  std::uint32_t policy = SCHED_OTHER;
  std::uint64_t flags = 0;
  std::int32_t nice = 0;
  std::uint32_t priority = 0;
  std::uint64_t slice_ns = 0;
  std::uint64_t deadline_ns = 0;
  std::uint64_t period_ns = 0;
};

bool TrySchedule(SchedulingRequest request) {
  return syscall(SYS_sched_setattr, 0, &request, 0) == 0;
}

}  // namespace

ThreadPriority::ThreadPriority()
    : ours_to_set_(sched_getscheduler(0) == SCHED_OTHER), nice_(getpriority(PRIO_PROCESS, 0)) {
  Schedule(false);
}

void ThreadPriority::OnArrival(std::chrono::steady_clock::time_point now) {
  eager_until_ = std::max(eager_until_, now + std::chrono::milliseconds(50));
  if (!eager_) Schedule(true);
}

void ThreadPriority::OnRead(std::size_t bytes, std::chrono::steady_clock::time_point now) {
  // About a third of what a sender's socket holds.
  constexpr std::size_t kFastBytes = std::size_t{64} << 10;
  constexpr std::chrono::milliseconds kWindow(10);
  // A fast sender that pauses, or loses its core, comes back with a burst.
  constexpr std::chrono::seconds kMemory(5);
  if (now >= window_end_) {
    window_end_ = now + kWindow;
    window_bytes_ = 0;
  }
  window_bytes_ += bytes;
  if (window_bytes_ >= kFastBytes) eager_until_ = now + kMemory;
  if (eager_ != (now < eager_until_)) Schedule(!eager_);
}

void ThreadPriority::Schedule(bool eager) {
  // From Linux 6.12 anyone may ask for a short slice, which preempts longer ones on waking.
  constexpr std::uint64_t kShortSlice = 100'000;
  eager_ = eager;
  if (!ours_to_set_) return;
  // A nice value would not do: it counts only among the processes of one session.
  if (!eager) {
    TrySchedule({.policy = SCHED_BATCH, .nice = nice_});
  } else if (!TrySchedule({.policy = SCHED_FIFO, .priority = 1})) {
    TrySchedule({.nice = nice_, .slice_ns = kShortSlice});
  }
}

}  // namespace inferlap::collector
