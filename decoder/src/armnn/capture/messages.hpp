// The messages of a timeline packet, in whichever dialect the stream's directory declares.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "armnn/capture/cursor.hpp"
#include "inferlap/decoder/armnn/records.hpp"

namespace inferlap::capture {

// How far a walk over a packet's messages came.
struct Walk {
  enum class End : std::uint8_t { kWhole, kPadded, kBroken };
  End end = End::kWhole;
  std::size_t stop = 0;  // The position of the padding, or of what could not be read.
  std::size_t last = 0;  // The position of the message before that.
  std::string cause;     // Why it could not.
};

class Dialect {
 public:
  explicit Dialect(const MessageDirectory& directory);

  // Those that Arm NN has written, to try where the directory was lost.
  static std::span<const Dialect> Known();

  // Gives each message to the sink, and keeps `position` at the one that it is receiving.
  Walk Deliver(Cursor payload, RecordSink& sink, std::size_t& position) const;
  // The same walk, delivering nothing.
  [[nodiscard]] Walk Try(const Cursor& payload) const;

 private:
  enum class Shape : std::uint8_t {
    kOther,
    kLabel,
    kEntity,
    kEventClass,
    kUnnamedEventClass,
    kRelationship,
    kPlainRelationship,
    kEvent,
  };

  static Shape ShapeOf(const MessageDeclaration& declaration);
  bool DeliverOne(Cursor& payload, RecordSink& sink) const;
  bool DeliverOther(std::uint32_t id, Cursor& payload, RecordSink& sink) const;
  [[nodiscard]] Walk Stopped(Cursor message, std::size_t last) const;

  std::array<Shape, 16> shapes_{};  // By id. Any higher id is Shape::kOther.
  std::map<std::uint32_t, MessageDeclaration> declarations_;
  bool long_thread_ids_;
  bool usual_ = false;  // As Arm NN writes from 20.08 on.
};

}  // namespace inferlap::capture
