// The timeline's messages, and the GUIDs that they carry.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "inferlap/decoder/armnn/wire.hpp"
#include "inferlap/writer/timeline_writer.hpp"
#include "packet_buffer.hpp"

namespace inferlap::writer {

// When an event happened, and on which thread.
struct Moment {
  std::uint64_t time = 0;
  std::uint32_t thread = 0;
};

// Throws Error unless `text` can be written. `what` names it in the message.
void CheckText(std::string_view text, std::string_view what);

// A GUID is counted at the moment its message is written, so they never leave a gap, which a
// reader would take for loss.
class Encoder {
 public:
  explicit Encoder(PacketBuffer& packets) : packets_(packets) {}

  [[nodiscard]] PacketBuffer& Packets() { return packets_; }
  [[nodiscard]] Guid NextGuid() const { return next_guid_; }

  // Their GUIDs follow from the text, so they need no table and may be declared again.
  Guid Label(std::string_view text);
  Guid EventClass(std::string_view name);

  Guid Entity() {
    const Guid guid = next_guid_++;
    Message(wire::MessageId::kEntity, guid);
    return guid;
  }

  Guid Entity(wire::Word type) {
    const Guid guid = Entity();
    Link(wire::LinkKind::kLabel, guid, GuidOf(type), GuidOf(wire::Word::kType));
    return guid;
  }

  void Property(Guid entity, wire::Word key, std::string_view value) {
    Link(wire::LinkKind::kLabel, entity, Label(value), GuidOf(key));
  }

  void Property(Guid entity, std::string_view key, std::string_view value) {
    const Guid key_label = Label(key);
    Link(wire::LinkKind::kLabel, entity, Label(value), key_label);
  }

  void Retain(Guid owner, Guid owned, wire::Word as) {
    Link(wire::LinkKind::kRetention, owner, owned, GuidOf(as));
  }

  void Event(Guid entity, Guid event_class, Moment moment) {
    const Guid event = next_guid_++;
    Message(wire::MessageId::kEvent, moment.time, moment.thread, event);
    Link(wire::LinkKind::kExecution, entity, event, event_class);
  }

  static constexpr Guid kGuidsPerWorkload = 4;
  Guid Workload(Guid layer, std::string_view backend) {
    const Guid workload = Entity(wire::Word::kWorkload);
    Property(workload, wire::Word::kBackendId, backend);
    Retain(layer, workload, wire::Word::kChild);
    return workload;
  }

  // Eight messages in Arm NN's order and in one packet, which is what readers expect most. This is
  // the hot path, so they are stored in one go.
  void Execution(Guid inference, Guid workload, Moment start, Moment end) {
    using wire::LinkKind, wire::MessageId, wire::Word;
    constexpr MessageId kLink = MessageId::kRelationship;
    const Guid id = next_guid_;
    next_guid_ += 8;
    // clang-format off
    Message(
        MessageId::kEntity, id,
        kLink, LinkKind::kLabel, id + 1, id, GuidOf(Word::kWorkloadExecution), GuidOf(Word::kType),
        kLink, LinkKind::kRetention, id + 2, inference, id, GuidOf(Word::kChild),
        kLink, LinkKind::kRetention, id + 3, workload, id, GuidOf(Word::kExecutionOf),
        MessageId::kEvent, start.time, start.thread, id + 4,
        kLink, LinkKind::kExecution, id + 5, id, id + 4, wire::kStartClassGuid,
        MessageId::kEvent, end.time, end.thread, id + 6,
        kLink, LinkKind::kExecution, id + 7, id, id + 6, wire::kEndClassGuid);
    // clang-format on
  }

 private:
  static constexpr Guid GuidOf(wire::Word word) { return wire::LabelOf(word).guid; }

  template <typename... Values>
  void Message(Values... values) {
    Store(packets_.AddMessage((sizeof values + ...)), values...);
  }

  void Link(wire::LinkKind kind, Guid head, Guid tail, Guid attribute) {
    Message(wire::MessageId::kRelationship, kind, next_guid_++, head, tail, attribute);
  }

  PacketBuffer& packets_;
  Guid next_guid_ = 0;
};

}  // namespace inferlap::writer
