// Finds the packets in a run of bytes, and finds them again after damage.
#include "inferlap/decoder/armnn/capture_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "armnn/capture/packet_decoder.hpp"

namespace inferlap {

using capture::Header;
using capture::kHeaderPeekBytes;
using capture::Walk;
using wire::PacketType;

class CaptureReader::Framer {
 public:
  Framer(RecordSink& sink, const Limits& limits) : sink_(sink), decoder_(sink), limits_(limits) {}

  void Feed(Bytes chunk) {
    std::size_t taken = 0;
    // Once all that is held is of this chunk, the rest is read in place.
    while (held_.size() > taken) {
      // A large backlog doubles, which keeps the moving of it linear.
      const std::size_t least = held_.size() > kMaxSoughtBytes ? held_.size() : 0;
      const std::size_t count = std::max(wanted_ - held_.size(), least);
      const Bytes more = chunk.subspan(taken, std::min(chunk.size() - taken, count));
      held_.insert(held_.end(), more.begin(), more.end());
      taken += more.size();
      if (held_.size() < wanted_) return;
      held_.erase(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(Consume(held_)));
    }
    chunk = chunk.subspan(taken - held_.size());
    const Bytes rest = chunk.subspan(Consume(chunk));
    held_.assign(rest.begin(), rest.end());
  }

  void Finish() {
    ended_ = true;
    Consume(held_);
    held_.clear();
    if (damage_ && !damage_->cut.empty()) {
      sink_.OnProblem({Problem::kCutOff, 1, damage_->packet, damage_->cut});
      damage_.reset();
    }
    EndDamage();
  }

  [[nodiscard]] std::uint64_t RecordOffset() const { return decoder_.RecordOffset(); }

 private:
  // The search trusts no larger packet, which bounds its work at each byte.
  static constexpr std::size_t kMaxSoughtBytes = std::size_t{64} << 10;
  // So many unknown packets in a row, each ending where the next begins, are no accident.
  static constexpr int kConvincingChain = 4;

  // The result of looking at some bytes: `used` of them are dealt with, or `wanted` are needed
  // first.
  struct Progress {
    std::size_t used = 0;
    std::size_t wanted = 0;
  };
  struct PacketCheck {
    bool sound = false;
    std::size_t wanted = 0;  // If above 0, it cannot be told from fewer bytes.
  };
  struct Damage {
    std::uint64_t start = 0;
    std::uint64_t packet = 0;  // The offset of the packet in which it starts.
    std::string cause;
    std::string cut;  // What to say instead if it turns out that the input simply ends here.
  };

  std::size_t Consume(Bytes bytes) {
    std::size_t at = 0;
    while (at < bytes.size()) {
      const Bytes rest = bytes.subspan(at);
      const Progress progress = searching_ ? Search(rest) : ReadPacket(rest);
      at += progress.used;
      offset_ += progress.used;
      wanted_ = progress.wanted;
      if (wanted_ > 0) break;
    }
    return at;
  }

  [[nodiscard]] bool Lacks(Bytes bytes, std::size_t count) const {
    return bytes.size() < count && !ended_;
  }

  // Reading a header takes one more word if it is metadata's.
  [[nodiscard]] static std::size_t HeaderBytesOf(Bytes bytes) {
    return capture::Cursor(bytes, std::endian::little).U32() == 0 && bytes.size() >= 4
               ? kHeaderPeekBytes
               : wire::kHeaderBytes;
  }

  Progress ReadPacket(Bytes bytes) {
    const std::size_t header_bytes = HeaderBytesOf(bytes);
    if (Lacks(bytes, header_bytes)) return {0, header_bytes};
    std::optional<Header> header = capture::ParseHeader(bytes, order_, limits_.packet_bytes);
    if (!header) return Skip(0, 1, WhyNoHeader(bytes), bytes.size() < header_bytes);
    header->packet.offset = offset_;
    order_ = header->order;

    const std::size_t total = header->TotalBytes();
    if (Lacks(bytes, total)) return {0, total};
    const bool cut = bytes.size() < total;
    if (header->packet.type == PacketType::kTimeline) return ReadTimeline(*header, bytes, cut);

    if (!header->known) {
      const PacketCheck check = EndsAtKnownPacket(bytes, *header);
      if (check.wanted > 0) return {0, check.wanted};
      if (!check.sound) return Skip(0, 1, "bytes that are no packet", false);
    }
    const capture::Cursor payload = header->PayloadIn(bytes);
    if (cut || (header->known && HoldsAnotherPacket(payload.Rest())) ||
        !decoder_.DeliverOther(*header, payload, offset_ == damage_end_)) {
      return Skip(0, 1, fmt::format("an unreadable {} packet", NameOf(header->packet.type)), cut);
    }
    return {total};
  }

  Progress ReadTimeline(const Header& header, Bytes bytes, bool cut) {
    const Walk walk = decoder_.DeliverTimeline(header, header.PayloadIn(bytes));
    const std::size_t payload = std::min<std::size_t>(header.packet.header_bytes, bytes.size());
    if (cut || walk.end == Walk::End::kBroken) {
      // If bytes are missing here, the next packet begins inside the last message that was read.
      const std::size_t resume = walk.stop > 0 ? payload + walk.last : 1;
      const std::string cause = walk.cause.empty() ? "a packet that ends early" : walk.cause;
      return Skip(payload + walk.stop, resume, cause, cut);
    }
    if (walk.end == Walk::End::kPadded) {
      sink_.OnProblem({Problem::kPadding, 1, offset_ + payload + walk.stop, ""});
    }
    return {header.TotalBytes()};
  }

  [[nodiscard]] std::string WhyNoHeader(Bytes bytes) const {
    if (capture::Cursor(bytes, order_).U64() == 0) return "a stretch of zeros";
    const std::optional<Header> header = capture::ParseHeader(bytes, order_, SIZE_MAX);
    if (!header || !header->known) return "bytes that are no packet";
    return fmt::format("a packet length of {} bytes, past the packet size limit of {}",
                       header->packet.payload_bytes, limits_.packet_bytes);
  }

  // Notes damage from `start` on, and searches for a packet from `resume` on.
  Progress Skip(std::size_t start, std::size_t resume, std::string cause, bool cut) {
    searching_ = true;
    damage_ = Damage{offset_ + start, offset_, std::move(cause)};
    if (cut) damage_->cut = "it ends inside the packet that begins there";
    return {resume};
  }

  void EndDamage() {
    if (!damage_) return;
    const std::uint64_t start = std::min(damage_->start, offset_);
    sink_.OnProblem(
        {Problem::kDamagedBytes, 1, start,
         fmt::format("bytes {} to {} were skipped, from {}", start, offset_, damage_->cause)});
    damage_.reset();
    damage_end_ = offset_;
  }

  Progress Search(Bytes bytes) {
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      const Bytes rest = bytes.subspan(at);
      if (Lacks(rest, kHeaderPeekBytes)) return {at, kHeaderPeekBytes};
      const PacketCheck check = BeginsPacket(rest);
      if (!check.sound && check.wanted == 0) {
        if (!damage_) Skip(at, 0, "bytes that are no packet", false);
        at += BytesBeforeNextHeader(rest.subspan(1));
        continue;
      }
      if (at > 0 || check.wanted > 0) return {at, check.wanted};
      searching_ = false;
      EndDamage();
      return {};
    }
    return {bytes.size()};
  }

  // Passes quickly over positions where no packet that Search accepts can begin: in all of them
  // the first word has its reserved bits clear, and the length is small but not zero.
  [[gnu::flatten]] static std::size_t BytesBeforeNextHeader(Bytes bytes) {
    constexpr std::uint32_t kReservedBits = 0xF3F0FF00;
    const auto may_begin = [](capture::Cursor header) {
      return (header.U32() & kReservedBits) == 0 && header.U32() - 1 < (1U << 25);
    };
    // A file that was given its size in advance may end in gigabytes of zeros.
    constexpr std::size_t kStride = 64;
    static constexpr std::array<std::byte, kStride + wire::kHeaderBytes> kZeros{};
    std::size_t at = 0;
    for (; at + kHeaderPeekBytes <= bytes.size(); ++at) {
      while (at + kZeros.size() + kHeaderPeekBytes <= bytes.size() &&
             std::memcmp(&bytes[at], kZeros.data(), kZeros.size()) == 0) {
        at += kStride;
      }
      const Bytes header = bytes.subspan(at, wire::kHeaderBytes);
      if (may_begin({header, std::endian::little}) || may_begin({header, std::endian::big})) break;
    }
    return at;
  }

  // Until a packet has been read, either byte order may be the stream's.
  PacketCheck BeginsPacket(Bytes bytes) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
      if (decoder_.Order().value_or(order) != order) continue;
      const PacketCheck check = BeginsPacket(bytes, order);
      if (check.sound) order_ = order;
      if (check.sound || check.wanted > 0) return check;
    }
    return {};
  }

  [[nodiscard]] PacketCheck BeginsPacket(Bytes bytes, std::endian order) const {
    const std::optional<Header> header = capture::ParseHeader(bytes, order, kMaxSoughtBytes);
    if (!header || !header->known || header->packet.payload_bytes == 0) return {};
    const std::size_t total = header->TotalBytes();
    if (Lacks(bytes, total)) return {false, total};
    if (bytes.size() < total || !decoder_.IsSound(*header, header->PayloadIn(bytes))) return {};
    switch (header->packet.type) {
      case PacketType::kMetadata:
      case PacketType::kMessageDirectory:
      case PacketType::kTimeline:
        return {true};
      default:
        // Small numbers among GUIDs can pass for the other types.
        return EndsAtKnownPacket(bytes, *header);
    }
  }

  // Whether a packet whose content proves nothing ends where a known one begins, or the input ends.
  [[nodiscard]] PacketCheck EndsAtKnownPacket(Bytes bytes, const Header& first) const {
    std::size_t at = first.TotalBytes();
    for (int links = 0; links < kConvincingChain; ++links) {
      if (Lacks(bytes, at + kHeaderPeekBytes)) return {false, at + kHeaderPeekBytes};
      if (at >= bytes.size()) return {at == bytes.size()};
      const auto next = capture::ParseHeader(bytes.subspan(at), first.order, limits_.packet_bytes);
      if (!next || next->known) return {next.has_value()};
      at += next->TotalBytes();
    }
    return {true};
  }

  // Directories and metadata ignore bytes at their end, so too great a length would hide packets.
  [[nodiscard]] bool HoldsAnotherPacket(Bytes payload) const {
    for (; payload.size() > wire::kHeaderBytes; payload = payload.subspan(1)) {
      const auto word = static_cast<PacketType>(capture::Cursor(payload, order_).U32());
      if (word != PacketType::kTimeline && word != PacketType::kMessageDirectory) continue;
      const auto header = capture::ParseHeader(payload, order_, kMaxSoughtBytes);
      if (header && header->TotalBytes() <= payload.size() &&
          decoder_.IsSound(*header, header->PayloadIn(payload))) {
        return true;
      }
    }
    return false;
  }

  RecordSink& sink_;
  capture::PacketDecoder decoder_;
  Limits limits_;
  std::endian order_ = std::endian::little;
  std::vector<std::byte> held_;  // The unfinished end of earlier chunks.
  std::size_t wanted_ = 0;       // How large `held_` must be before it is worth another look.
  std::uint64_t offset_ = 0;     // Of the first byte that is not dealt with.
  bool ended_ = false;
  bool searching_ = true;  // The head of an input may be missing too.
  std::optional<Damage> damage_;
  std::optional<std::uint64_t> damage_end_;
};

CaptureReader::CaptureReader(RecordSink& sink, const Limits& limits)
    : framer_(std::make_unique<Framer>(sink, limits)) {}

CaptureReader::~CaptureReader() = default;

void CaptureReader::Feed(Bytes chunk) { framer_->Feed(chunk); }

void CaptureReader::Finish() { framer_->Finish(); }

std::uint64_t CaptureReader::RecordOffset() const { return framer_->RecordOffset(); }

}  // namespace inferlap
