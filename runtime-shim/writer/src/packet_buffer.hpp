// Bytes on their way to the sink, framed as packets of at most Arm NN's size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "inferlap/decoder/armnn/wire.hpp"

namespace inferlap::writer {

inline constexpr std::size_t kMaxPayloadBytes = wire::kArmnnPacketBytes - wire::kHeaderBytes;

// Stores the values back to back, in this machine's byte order, which the metadata announces.
template <typename... Values>
void Store(std::byte* at, Values... values) {
  ((std::memcpy(at, &values, sizeof values), at += sizeof values), ...);
}

class PacketBuffer {
 public:
  // It holds `capacity` bytes and one more packet before it has to grow.
  explicit PacketBuffer(std::size_t capacity) : bytes_(capacity + 2 * wire::kArmnnPacketBytes) {}

  [[nodiscard]] std::size_t Size() const { return used_; }

  // Room for timeline messages, within one packet.
  std::byte* AddMessage(std::size_t count) {
    if (used_ + count > packet_limit_) Open(wire::PacketType::kTimeline);
    return Take(count);
  }

  // Room for the payload of a packet of its own.
  std::byte* AddPacket(wire::PacketType type, std::size_t count) {
    Open(type);
    std::byte* payload = Take(count);
    Close();
    return payload;
  }

  // Ends the last packet and empties the buffer. The bytes are valid until the next addition.
  std::span<const std::byte> Drain() {
    Close();
    const std::span<const std::byte> packets(bytes_.data(), used_);
    used_ = 0;
    return packets;
  }

 private:
  std::byte* Take(std::size_t count) {
    used_ += count;
    return bytes_.data() + used_ - count;
  }

  void Open(wire::PacketType type) {
    Close();
    packet_limit_ = used_ + wire::kArmnnPacketBytes;
    if (packet_limit_ > bytes_.size()) bytes_.resize(2 * packet_limit_);
    Store(Take(wire::kHeaderBytes), type);
  }

  void Close() {
    if (packet_limit_ == 0) return;
    const std::size_t payload = packet_limit_ - kMaxPayloadBytes;
    Store(&bytes_[payload - sizeof(std::uint32_t)], static_cast<std::uint32_t>(used_ - payload));
    packet_limit_ = 0;
  }

  std::vector<std::byte> bytes_;
  std::size_t used_ = 0;
  std::size_t packet_limit_ = 0;  // Where the open packet must end; 0 if none is open.
};

}  // namespace inferlap::writer
