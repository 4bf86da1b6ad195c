#include "armnn/collector/packet_walker.hpp"

#include <algorithm>

#include "armnn/capture/header.hpp"
#include "inferlap/decoder/limits.hpp"

namespace inferlap::collector {

std::size_t PacketWalker::Feed(Bytes chunk) {
  std::size_t at = 0;
  while (at < chunk.size() && !broken_) {
    const bool in_header = remaining_ == 0;
    const std::size_t missing = in_header ? HeaderBytes() - packet_.size() : remaining_;
    const Bytes part = chunk.subspan(at, std::min(missing, chunk.size() - at));
    if (in_header || wanted_) packet_.insert(packet_.end(), part.begin(), part.end());
    if (in_header && packet_.size() == HeaderBytes()) {
      broken_ = !BeginPacket();
      if (broken_) break;
      if (remaining_ == 0) EndPacket();
    } else if (!in_header) {
      remaining_ -= part.size();
      if (remaining_ == 0) EndPacket();
    }
    at += part.size();
  }
  return at;
}

// The length of metadata cannot be read before the magic after it has told the byte order.
std::size_t PacketWalker::HeaderBytes() const {
  const bool is_metadata =
      packet_.size() >= wire::kHeaderBytes && capture::Cursor(packet_, order_).U32() == 0;
  return is_metadata ? capture::kHeaderPeekBytes : wire::kHeaderBytes;
}

// Packets of unknown types pass, so that a later runtime is still recorded.
bool PacketWalker::BeginPacket() {
  constexpr std::size_t kLongestWanted = std::size_t{1} << 20;
  const auto header = capture::ParseHeader(packet_, order_, Limits().packet_bytes);
  if (!header || header->TotalBytes() < packet_.size()) return false;
  const wire::PacketType type = header->packet.type;
  if (metadata_.empty() && type != wire::PacketType::kMetadata) return false;
  order_ = header->order;
  wanted_ =
      metadata_.empty() || (type == wire::PacketType::kCounterDirectory && directory_.empty());
  remaining_ = header->TotalBytes() - packet_.size();
  return !wanted_ || remaining_ <= kLongestWanted;
}

void PacketWalker::EndPacket() {
  if (wanted_) (metadata_.empty() ? metadata_ : directory_) = packet_;
  packet_.clear();
}

}  // namespace inferlap::collector
