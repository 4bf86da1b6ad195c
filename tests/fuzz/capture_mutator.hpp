// Changes a capture's records and keeps its framing. Blind changes mostly break a packet, and so
// seldom reach the model with links that contradict each other.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

#include "inferlap/decoder/capture_reader.hpp"

namespace inferlap::test {

class CaptureMutator final : RecordSink {
 public:
  CaptureMutator(std::vector<std::uint8_t>& bytes, unsigned seed) : bytes_(bytes), chance_(seed) {
    reader_.Feed(std::as_bytes(std::span(bytes_)));
  }

  // Says whether it found anything to change.
  bool Mutate() {
    if (messages_.empty()) return false;
    const Message target = messages_[Below(messages_.size())];
    const Message source = messages_[Below(messages_.size())];
    const std::size_t field = FieldOf(target);
    constexpr std::array<std::uint64_t, 5> kExtremes{0, 1ULL << 32, (1ULL << 62) - 1, 1ULL << 63,
                                                     ~0ULL};
    switch (Below(8)) {
      case 0:
        Store(field, Load<std::uint64_t>(field) + Below(17) - 8);
        break;
      case 1:
        Store(field, kExtremes.at(Below(kExtremes.size())));
        break;
      case 2:
        Splice(target, target.size, {});
        break;
      case 3:
        Splice(target, Below(2) * target.size, Copy(source.offset, source.size));
        break;
      case 4:
        MovePacket(source, target);
        break;
      default:
        Store(field, Load<std::uint64_t>(FieldOf(source)));
    }
    return true;
  }

 private:
  struct Message {
    Packet packet;
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  void OnPacket(const Packet& packet) override { packet_ = packet; }
  void OnLabel(const Label& /*label*/) override { Found(); }
  void OnEntity(const Entity& /*entity*/) override { Found(); }
  void OnEventClass(const EventClass& /*event_class*/) override { Found(); }
  void OnEvent(const Event& /*event*/) override { Found(); }
  void OnRelationship(const Relationship& /*link*/) override { Found(); }

  // A message reaches to the end of its packet, until the next is found.
  void Found() {
    const std::size_t offset = reader_.RecordOffset();
    if (!messages_.empty() && messages_.back().packet.offset == packet_.offset) {
      messages_.back().size = offset - messages_.back().offset;
    }
    messages_.push_back({packet_, offset, EndOf(packet_) - offset});
  }

  static std::size_t EndOf(const Packet& packet) {
    return packet.offset + packet.header_bytes + packet.payload_bytes;
  }

  std::size_t Below(std::size_t count) { return chance_() % count; }

  // GUIDs are whole words from a message's end. Its first field may be a time, a kind or a label's.
  std::size_t FieldOf(const Message& message) {
    const std::size_t words = Below((message.size - 4) / 8 + 1);
    return words == 0 ? message.offset + 4 : message.offset + message.size - 8 * words;
  }

  template <typename Number>
  [[nodiscard]] Number Load(std::size_t at) const {
    Number value = 0;
    std::memcpy(&value, &bytes_[at], sizeof value);
    return value;
  }
  template <typename Number>
  void Store(std::size_t at, Number value) {
    std::memcpy(&bytes_[at], &value, sizeof value);
  }

  auto At(std::size_t offset) { return bytes_.begin() + static_cast<std::ptrdiff_t>(offset); }
  std::vector<std::uint8_t> Copy(std::size_t offset, std::size_t size) {
    return {At(offset), At(offset + size)};
  }

  // Puts `added` in place of that many bytes at the message, and mends its packet's length.
  void Splice(const Message& message, std::size_t removed, const std::vector<std::uint8_t>& added) {
    const std::size_t length = message.packet.offset + 4;
    Store(length, static_cast<std::uint32_t>(Load<std::uint32_t>(length) + added.size() - removed));
    bytes_.insert(bytes_.erase(At(message.offset), At(message.offset + removed)), added.begin(),
                  added.end());
  }

  // Repeats one message's packet before another's, or in its place.
  void MovePacket(const Message& from, const Message& to) {
    const auto packet = Copy(from.packet.offset, EndOf(from.packet) - from.packet.offset);
    if (Below(2) == 0) bytes_.erase(At(to.packet.offset), At(EndOf(to.packet)));
    bytes_.insert(At(to.packet.offset), packet.begin(), packet.end());
  }

  std::vector<std::uint8_t>& bytes_;
  std::minstd_rand chance_;
  CaptureReader reader_{*this};
  Packet packet_;
  std::vector<Message> messages_;
};

}  // namespace inferlap::test
