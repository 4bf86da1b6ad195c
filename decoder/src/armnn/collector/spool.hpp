// All that the collector's threads share: the bytes that wait to be written, and the status.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "inferlap/decoder/armnn/collector.hpp"

namespace inferlap::collector {

// The next part of one application's stream.
struct Parcel {
  std::uint64_t stream = 0;
  std::optional<Application> opens;
  std::vector<std::byte> bytes;
  bool closes = false;
};

// Thread-safe. Only Take waits.
class Spool {
 public:
  explicit Spool(std::size_t capacity);

  // For the draining thread. Bytes are never refused: it asks for room before it reads them.
  [[nodiscard]] bool HasRoom();
  std::uint64_t Open(Application application, std::vector<std::byte> bytes);
  void Append(std::uint64_t stream, Bytes bytes);
  void Close(std::uint64_t stream);
  void End();

  // For the writing thread. Empty after the end. A parcel takes up room until it is released.
  std::optional<Parcel> Take();
  void Release(const Parcel& parcel, std::uint64_t written_bytes, std::uint64_t inferences);

  void Warn(std::string warning);
  void Fail(std::string failure);
  [[nodiscard]] CollectorStatus Status() const;
  std::vector<std::string> TakeWarnings();

 private:
  void Push(Parcel parcel);
  void Occupy(std::size_t bytes);

  const std::size_t capacity_;
  mutable std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<Parcel> parcels_;
  std::size_t occupied_ = 0;
  bool full_ = false;
  bool ended_ = false;
  CollectorStatus status_;
  std::vector<std::string> warnings_;
  std::uint64_t warned_ = 0;
};

}  // namespace inferlap::collector
