// Hands the content of framed packets to the sink, and keeps what a stream has said of itself.
#pragma once

#include <bit>
#include <optional>
#include <variant>

#include "armnn/capture/header.hpp"
#include "armnn/capture/messages.hpp"

namespace inferlap::capture {

class PacketDecoder {
 public:
  explicit PacketDecoder(RecordSink& sink) : sink_(sink) {}

  // Nothing until a packet has been delivered.
  [[nodiscard]] std::optional<std::endian> Order() const { return order_; }
  [[nodiscard]] std::uint64_t RecordOffset() const { return record_base_ + record_position_; }

  // Whether the whole payload reads as its type demands.
  [[nodiscard]] bool IsSound(const Header& header, const Cursor& payload) const;

  // Delivers the messages that can be read. The payload may be cut short.
  Walk DeliverTimeline(const Header& header, const Cursor& payload);
  // Delivers a packet of any other type, or nothing of it if it is damaged.
  bool DeliverOther(const Header& header, const Cursor& payload, bool follows_damage);

 private:
  using Content = std::variant<std::monostate, Metadata, MessageDirectory, CounterDirectory,
                               CounterSelection, CounterValues>;

  static std::optional<Content> Parse(const Header& header, const Cursor& payload);
  // The directory's, or else a guess; null if none fits.
  [[nodiscard]] const Dialect* DialectFor(const Cursor& payload) const;
  void StartStream(const Header& header);
  void Announce(const Header& header);
  void DeliverMetadata(const Header& header, Metadata metadata);

  RecordSink& sink_;
  std::optional<std::endian> order_;
  std::optional<Dialect> dialect_;
  std::optional<Metadata> unanswered_;  // While the stream has sent nothing else.
  bool has_counter_directory_ = false;
  std::uint64_t record_base_ = 0;
  std::size_t record_position_ = 0;
};

}  // namespace inferlap::capture
