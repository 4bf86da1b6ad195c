#include "armnn/collector/spool.hpp"

#include <pthread.h>

#include <algorithm>
#include <utility>

namespace inferlap::collector {
namespace {

// Small reads are gathered into parcels of up to this size, so that writes are few.
constexpr std::size_t kParcelBytes = std::size_t{64} << 10;
// Any local user can cause warnings, and must not fill a log with them.
constexpr std::uint64_t kMostWarnings = 50;

std::size_t RoomOf(const Parcel& parcel) { return sizeof parcel + parcel.bytes.capacity(); }

}  // namespace

Spool::Spool(std::size_t capacity) : capacity_(capacity) {
  // A writer that loses its core while it holds the lock must not keep the draining thread waiting.
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
  pthread_mutex_init(mutex_.native_handle(), &attributes);
  pthread_mutexattr_destroy(&attributes);
}

bool Spool::HasRoom() {
  const std::lock_guard lock(mutex_);
  const bool was_full = std::exchange(full_, occupied_ >= capacity_);
  if (full_ && !was_full) ++status_.stalls;
  return !full_;
}

std::uint64_t Spool::Open(Application application, std::vector<std::byte> bytes) {
  const std::lock_guard lock(mutex_);
  ++status_.connected;
  Push({.stream = ++status_.applications,
        .opens = std::move(application),
        .bytes = std::move(bytes)});
  return status_.applications;
}

void Spool::Append(std::uint64_t stream, Bytes bytes) {
  const std::lock_guard lock(mutex_);
  if (parcels_.empty() || parcels_.back().stream != stream ||
      parcels_.back().bytes.size() + bytes.size() > kParcelBytes) {
    Push({.stream = stream});
  }
  std::vector<std::byte>& last = parcels_.back().bytes;
  const std::size_t before = last.capacity();
  last.insert(last.end(), bytes.begin(), bytes.end());
  Occupy(last.capacity() - before);
}

void Spool::Close(std::uint64_t stream) {
  const std::lock_guard lock(mutex_);
  --status_.connected;
  Push({.stream = stream, .closes = true});
}

void Spool::End() {
  const std::lock_guard lock(mutex_);
  ended_ = true;
  filled_.notify_one();
}

std::optional<Parcel> Spool::Take() {
  std::unique_lock lock(mutex_);
  filled_.wait(lock, [&] { return ended_ || !parcels_.empty(); });
  // Waking for every packet would take time from the application that is being measured.
  constexpr std::chrono::milliseconds kGathering(10);
  filled_.wait_for(lock, kGathering, [&] { return ended_ || parcels_.size() > 1; });
  if (parcels_.empty()) return std::nullopt;
  Parcel parcel = std::move(parcels_.front());
  parcels_.pop_front();
  return parcel;
}

void Spool::Release(const Parcel& parcel, std::uint64_t written_bytes, std::uint64_t inferences) {
  const std::lock_guard lock(mutex_);
  occupied_ -= RoomOf(parcel);
  status_.written_bytes += written_bytes;
  status_.inferences += inferences;
}

void Spool::Warn(std::string warning) {
  const std::lock_guard lock(mutex_);
  if (warned_ < kMostWarnings) warnings_.push_back(std::move(warning));
  if (warned_ == kMostWarnings)
    warnings_.emplace_back("further warnings about other processes are left out");
  ++warned_;
}

void Spool::Fail(std::string failure) {
  const std::lock_guard lock(mutex_);
  if (!status_.failure) status_.failure = std::move(failure);
}

CollectorStatus Spool::Status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

std::vector<std::string> Spool::TakeWarnings() {
  const std::lock_guard lock(mutex_);
  return std::exchange(warnings_, {});
}

void Spool::Push(Parcel parcel) {
  Occupy(RoomOf(parcel));
  parcels_.push_back(std::move(parcel));
  filled_.notify_one();
}

void Spool::Occupy(std::size_t bytes) {
  occupied_ += bytes;
  status_.peak_buffer_bytes = std::max(status_.peak_buffer_bytes, occupied_);
}

}  // namespace inferlap::collector
