// What is known of one entity. Facts come in any order, again and again, and may contradict.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "inferlap/model/model.hpp"

namespace inferlap::timeline {

using NodeId = Id<struct Node>;

enum class Kind : std::uint8_t {
  kUntyped,
  kNetwork,
  kLayer,
  kWorkload,
  kInference,
  kExecution,
  kOther,
};
inline constexpr std::size_t kKindCount = static_cast<std::size_t>(Kind::kOther) + 1;

struct Facts {
  Guid guid = 0;
  Nanos start = kNoTime;
  Nanos end = kNoTime;
  NodeId owner;    // The entity whose child it is.
  NodeId subject;  // The entity of which it is an execution.
  ThreadId thread;
  std::uint32_t packet = 0;  // The packet in which it first appeared.
  // How far above `guid` the GUIDs of its folded events lie; 0 for none.
  std::uint16_t start_event = 0;
  std::uint16_t end_event = 0;
  bool doubled_time : 1 = false;
  bool absurd_time : 1 = false;
  bool doubled_owner : 1 = false;
  bool doubled_subject : 1 = false;

  void SetStart(Nanos time, ThreadId on) {
    doubled_time |= Replace(start, time, kNoTime);
    thread = on;
  }
  void SetEnd(Nanos time, ThreadId on) {
    doubled_time |= Replace(end, time, kNoTime);
    if (start == kNoTime) thread = on;
  }
  void SetOwner(NodeId node) { doubled_owner |= Replace(owner, node, NodeId()); }
  void SetSubject(NodeId node) { doubled_subject |= Replace(subject, node, NodeId()); }

  void Merge(const Facts& other) {
    if (other.start != kNoTime) SetStart(other.start, other.thread);
    if (other.end != kNoTime) SetEnd(other.end, other.thread);
    if (other.owner) SetOwner(other.owner);
    if (other.subject) SetSubject(other.subject);
    packet = std::min(packet, other.packet);
    doubled_time |= other.doubled_time;
    absurd_time |= other.absurd_time;
    doubled_owner |= other.doubled_owner;
    doubled_subject |= other.doubled_subject;
  }

  // Neither of two contradicting links is believed.
  [[nodiscard]] NodeId Owner() const { return doubled_owner ? NodeId() : owner; }
  [[nodiscard]] NodeId Subject() const { return doubled_subject ? NodeId() : subject; }

 private:
  // Says whether the field held something else.
  template <typename T>
  static bool Replace(T& field, T value, T unset) {
    const T before = std::exchange(field, value);
    return before != unset && before != value;
  }
};

// Any entity but an execution whose records all came together. It fills one cache line.
struct Node : Facts {
  Kind kind = Kind::kUntyped;
  Kind role = Kind::kUntyped;  // What its links make of it, should its type be lost.
  bool declared = false;
  TextId name;
  TextId type;
  TextId backend;
  std::uint32_t row = NodeId::kNone;  // Its position in the model's table for its kind.
};

}  // namespace inferlap::timeline
