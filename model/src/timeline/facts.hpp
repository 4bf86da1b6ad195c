// What is known of one entity. Facts come in any order, again and again, and may contradict.
#pragma once

#include <algorithm>
#include <cstdint>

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

struct Facts {
  Guid guid = 0;
  Nanos start = kNoTime;
  Nanos end = kNoTime;
  NodeId owner;    // It is this one's child.
  NodeId subject;  // It is an execution of this one.
  ThreadId thread;
  std::uint32_t packet = 0;  // In which it first appeared.
  // How far above `guid` the GUIDs of its folded events lie; 0 for none.
  std::uint16_t start_event = 0;
  std::uint16_t end_event = 0;
  bool doubled_time = false;
  bool absurd_time = false;
  bool doubled_owner = false;
  bool doubled_subject = false;

  void SetStart(Nanos time, ThreadId on) {
    Set(start, time, kNoTime, doubled_time);
    thread = on;
  }
  void SetEnd(Nanos time, ThreadId on) {
    Set(end, time, kNoTime, doubled_time);
    if (start == kNoTime) thread = on;
  }
  void SetOwner(NodeId node) { Set(owner, node, NodeId(), doubled_owner); }
  void SetSubject(NodeId node) { Set(subject, node, NodeId(), doubled_subject); }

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
  template <typename T>
  static void Set(T& field, T value, T unset, bool& doubled) {
    doubled |= field != unset && field != value;
    field = value;
  }
};

// Any entity but an execution whose records all came together.
struct Node : Facts {
  TextId name;
  TextId type;
  TextId backend;
  std::uint32_t row = NodeId::kNone;  // In the model's table for its kind.
  Kind kind = Kind::kUntyped;
  Kind role = Kind::kUntyped;  // What its links make of it, should its type be lost.
  bool declared = false;
};

}  // namespace inferlap::timeline
