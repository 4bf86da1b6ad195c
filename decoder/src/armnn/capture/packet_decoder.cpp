#include "armnn/capture/packet_decoder.hpp"

#include <fmt/format.h>

#include "armnn/capture/payloads.hpp"

namespace inferlap::capture {

std::optional<PacketDecoder::Content> PacketDecoder::Parse(const Header& header,
                                                           const Cursor& payload) {
  using wire::PacketType;
  const PacketType type = header.packet.type;
  const auto content = [](auto parsed) -> std::optional<Content> {
    if (!parsed) return std::nullopt;
    return Content(std::move(*parsed));
  };
  switch (type) {
    case PacketType::kMetadata:
      return content(ParseMetadata(payload));
    case PacketType::kMessageDirectory:
      return content(ParseMessageDirectory(payload));
    case PacketType::kCounterDirectory:
      return content(ParseCounterDirectory(payload));
    case PacketType::kCounterSelection:
    case PacketType::kJobCounterSelection:
      return content(ParseCounterSelection(payload, type));
    case PacketType::kCounterSample:
    case PacketType::kSampleBeforeJob:
    case PacketType::kSampleAfterJob:
      return content(ParseCounterValues(payload, type));
    default:
      // The other known packets are commands, and empty.
      if (header.known && payload.Remaining() > 0) return std::nullopt;
      return Content();
  }
}

const Dialect* PacketDecoder::DialectFor(const Cursor& payload) const {
  if (dialect_) return &*dialect_;
  // The dialects' messages differ in size, so a packet exactly fits only those that read it alike.
  for (const Dialect& dialect : Dialect::Known()) {
    if (dialect.Try(payload).end == Walk::End::kWhole) return &dialect;
  }
  return nullptr;
}

bool PacketDecoder::IsSound(const Header& header, const Cursor& payload) const {
  if (header.packet.type != wire::PacketType::kTimeline) return Parse(header, payload).has_value();
  const Dialect* dialect = DialectFor(payload);
  if (dialect == nullptr) return false;
  const Walk walk = dialect->Try(payload);
  return walk.end != Walk::End::kBroken && walk.stop > 0;
}

void PacketDecoder::StartStream(const Header& header) {
  order_ = header.order;
  dialect_.reset();
  has_counter_directory_ = false;
  sink_.OnStream();
  if (header.packet.type != wire::PacketType::kMetadata) {
    sink_.OnProblem({Problem::kMissingHead, 1, header.packet.offset,
                     "the first sound packet is not the stream's metadata"});
  }
}

void PacketDecoder::Announce(const Header& header) {
  if (!order_) StartStream(header);
  unanswered_.reset();
  record_base_ = header.packet.offset;
  record_position_ = 0;
  sink_.OnPacket(header.packet);
}

Walk PacketDecoder::DeliverTimeline(const Header& header, const Cursor& payload) {
  Announce(header);
  record_base_ += header.packet.header_bytes;
  const Dialect* dialect = DialectFor(payload);
  if (dialect == nullptr)
    return {Walk::End::kBroken, 0, 0, "a timeline packet in no known dialect"};
  return dialect->Deliver(payload, sink_, record_position_);
}

void PacketDecoder::DeliverMetadata(const Header& header, Metadata metadata) {
  metadata.big_endian = header.order == std::endian::big;
  // The runtime repeats its metadata until it is acknowledged.
  if (unanswered_ != metadata) StartStream(header);
  Announce(header);
  sink_.OnMetadata(metadata);
  unanswered_ = std::move(metadata);
}

bool PacketDecoder::DeliverOther(const Header& header, const Cursor& payload, bool follows_damage) {
  std::optional<Content> content = Parse(header, payload);
  if (!content) return false;
  if (auto* metadata = std::get_if<Metadata>(&*content)) {
    DeliverMetadata(header, std::move(*metadata));
    return true;
  }
  const auto* counters = std::get_if<CounterDirectory>(&*content);
  const auto* directory = std::get_if<MessageDirectory>(&*content);
  // The directories follow the metadata. A second one straight after damage suggests that the
  // damage took the metadata of the next stream, whose GUIDs must not mix with these.
  const bool again =
      (counters != nullptr && has_counter_directory_) || (directory != nullptr && dialect_);
  if (again && follows_damage) StartStream(header);
  Announce(header);

  if (counters != nullptr) {
    has_counter_directory_ = true;
    sink_.OnCounterDirectory(*counters);
  } else if (directory != nullptr) {
    dialect_.emplace(*directory);
    sink_.OnMessageDirectory(*directory);
  } else if (const auto* selection = std::get_if<CounterSelection>(&*content)) {
    sink_.OnCounterSelection(*selection);
  } else if (const auto* values = std::get_if<CounterValues>(&*content)) {
    sink_.OnCounterValues(*values);
  } else if (!header.known) {
    const auto word = static_cast<std::uint32_t>(header.packet.type);
    sink_.OnProblem({Problem::kUnknownPacket, 1, header.packet.offset,
                     fmt::format("family {}, id {}", wire::FamilyOf(word), wire::IdOf(word))});
  }
  return true;
}

}  // namespace inferlap::capture
