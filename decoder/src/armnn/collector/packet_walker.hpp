// Follows the packet boundaries of a live stream, and holds only the packets that need an answer.
#pragma once

#include <bit>
#include <cstddef>
#include <vector>

#include "inferlap/decoder/armnn/capture_reader.hpp"

namespace inferlap::collector {

// CaptureReader searches on past damage, and may wait for later bytes before it trusts a packet.
// A conversation can do neither.
class PacketWalker {
 public:
  // Returns how much of the chunk is sound: all of it, unless the stream breaks there.
  std::size_t Feed(Bytes chunk);

  [[nodiscard]] bool Broken() const { return broken_; }
  [[nodiscard]] bool BigEndian() const { return order_ == std::endian::big; }
  // The first packet of each kind, header included. Empty until it is whole.
  [[nodiscard]] Bytes MetadataPacket() const { return metadata_; }
  [[nodiscard]] Bytes CounterDirectoryPacket() const { return directory_; }

 private:
  [[nodiscard]] std::size_t HeaderBytes() const;
  bool BeginPacket();
  void EndPacket();

  std::vector<std::byte> packet_;  // The header so far, and the payload too if it is wanted.
  std::vector<std::byte> metadata_;
  std::vector<std::byte> directory_;
  std::size_t remaining_ = 0;  // Of the payload; 0 while in a header.
  std::endian order_ = std::endian::little;
  bool wanted_ = false;
  bool broken_ = false;
};

}  // namespace inferlap::collector
