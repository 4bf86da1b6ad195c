// The way from recording threads to the sink: one buffer that they fill in turn, and a thread that
// sends the other, so that no inference pays for a write.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>

#include "encoder.hpp"
#include "inferlap/writer/sink.hpp"
#include "packet_buffer.hpp"

namespace inferlap::writer {

class Channel {
 public:
  // Writes the preamble.
  Channel(Sink sink, const Options& options);
  ~Channel();

  // Waits for room, then lets `write` use the encoder alone.
  template <typename Write>
  void Record(const Write& write) {
    std::unique_lock lock(mutex_);
    while (filling_.Size() >= capacity_) progress_.wait(lock);
    write(encoder_);
    if (filling_.Size() >= capacity_ / 2 && !urgent_) Urge();
  }

  void Flush();
  [[nodiscard]] bool Failed() const;

 private:
  void Urge();
  void SendUntilStopped();

  const Sink sink_;
  const std::size_t capacity_;
  PacketBuffer sending_;  // The sender's alone.

  mutable std::mutex mutex_;  // Guards all below.
  std::condition_variable wake_sender_;
  std::condition_variable progress_;
  PacketBuffer filling_;
  Encoder encoder_{filling_};
  std::uint64_t batches_taken_ = 0;
  std::uint64_t batches_sent_ = 0;
  bool urgent_ = false;
  bool stopping_ = false;
  std::exception_ptr failure_;

  std::thread sender_;
};

}  // namespace inferlap::writer
