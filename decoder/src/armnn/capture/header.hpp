// The two words, or three, that begin a packet.
#pragma once

#include <bit>
#include <optional>

#include "armnn/capture/cursor.hpp"
#include "inferlap/decoder/armnn/records.hpp"

namespace inferlap::capture {

// The header and the word after it, which in metadata tells the byte order.
inline constexpr std::size_t kHeaderPeekBytes = wire::kHeaderBytes + 4;

struct Header {
  Packet packet;
  std::endian order{};
  bool known = false;

  [[nodiscard]] std::size_t TotalBytes() const {
    return std::size_t{packet.header_bytes} + packet.payload_bytes;
  }
  // As much of the payload as `bytes`, which begin with this header, hold.
  [[nodiscard]] Cursor PayloadIn(Bytes bytes) const {
    const Bytes held = bytes.first(std::min(bytes.size(), TotalBytes()));
    return {held.subspan(std::min<std::size_t>(held.size(), packet.header_bytes)), order};
  }
};

// Nothing if the bytes cannot begin a packet. Metadata brings its own byte order.
[[gnu::always_inline]] inline std::optional<Header> ParseHeader(Bytes bytes, std::endian order,
                                                                std::size_t max_payload) {
  constexpr std::uint32_t kTimelineFamily = 1;
  constexpr std::uint32_t kStreamIdBits = 0xFF;
  constexpr std::uint32_t kSequenced = 1U << 24;

  Cursor cursor(bytes, order);
  std::uint32_t word = cursor.U32();
  if (word == 0) {
    const bool big = Cursor(bytes, std::endian::big).At(wire::kHeaderBytes).U32() == wire::kMagic;
    order = big ? std::endian::big : std::endian::little;
    cursor = Cursor(bytes, order).At(4);
    if (cursor.At(wire::kHeaderBytes).U32() != wire::kMagic) return std::nullopt;
  }
  Header header{{.payload_bytes = cursor.U32()}, order};
  if (wire::FamilyOf(word) == kTimelineFamily) {
    word &= ~kStreamIdBits;
    if ((header.packet.payload_bytes & kSequenced) != 0) header.packet.header_bytes += 4;
    header.packet.payload_bytes &= ~kSequenced;
  }
  header.packet.type = static_cast<wire::PacketType>(word);
  header.known =
      header.packet.type == wire::PacketType::kTimeline || NameOf(header.packet.type) != "unknown";
  // Metadata has no reserved bits set, and a message's id looks just like that.
  const bool like_a_message = word != 0 && word >> 16 == 0;
  if (!cursor.Ok() || like_a_message || header.packet.payload_bytes > max_payload) {
    return std::nullopt;
  }
  return header;
}

}  // namespace inferlap::capture
