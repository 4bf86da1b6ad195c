#include "channel.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "preamble.hpp"

namespace inferlap::writer {
namespace {

// The longest that a record waits for company, and so the most that a killed process loses.
constexpr std::chrono::milliseconds kSendInterval(100);

std::exception_ptr TryToSend(const Sink& sink, std::span<const std::byte> packets) {
  try {
    if (!packets.empty()) sink(packets);
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

Channel::Channel(Sink sink, const Options& options)
    : sink_(std::move(sink)),
      capacity_(std::max(options.buffer_bytes, wire::kArmnnPacketBytes)),
      sending_(capacity_),
      filling_(capacity_) {
  Record([&](Encoder& encoder) { WritePreamble(options, encoder); });
  sender_ = std::thread(&Channel::SendUntilStopped, this);
}

Channel::~Channel() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    Urge();
  }
  sender_.join();
}

void Channel::Flush() {
  std::unique_lock lock(mutex_);
  const std::uint64_t batch = batches_taken_ + 1;
  Urge();
  progress_.wait(lock, [&] { return batches_sent_ >= batch; });
  if (failure_) std::rethrow_exception(failure_);
}

bool Channel::Failed() const {
  const std::lock_guard lock(mutex_);
  return failure_ != nullptr;
}

void Channel::Urge() {
  urgent_ = true;
  wake_sender_.notify_one();
}

void Channel::SendUntilStopped() {
  std::unique_lock lock(mutex_);
  for (bool last = false; !last;) {
    wake_sender_.wait_for(lock, kSendInterval, [&] { return urgent_; });
    urgent_ = false;
    last = stopping_;
    std::swap(filling_, sending_);
    ++batches_taken_;
    std::exception_ptr failure = failure_;
    lock.unlock();
    progress_.notify_all();

    // A sink that failed gets nothing more: its capture is then short, but has no hole.
    const std::span<const std::byte> packets = sending_.Drain();
    if (!failure) failure = TryToSend(sink_, packets);

    lock.lock();
    failure_ = std::move(failure);
    ++batches_sent_;
    progress_.notify_all();
  }
}

}  // namespace inferlap::writer
