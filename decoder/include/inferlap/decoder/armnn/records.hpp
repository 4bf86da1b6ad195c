// The typed records of a capture, and the sink that receives them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/decoder/armnn/wire.hpp"
#include "inferlap/decoder/problems.hpp"

namespace inferlap {

using Guid = std::uint64_t;
using wire::LinkKind;

// The five timeline records.

struct Label {
  Guid guid = 0;
  std::string_view text;  // Valid only during the call that delivers it.
  bool operator==(const Label&) const = default;
};

struct Entity {
  Guid guid = 0;
  bool operator==(const Entity&) const = default;
};

struct EventClass {
  Guid guid = 0;
  Guid name = 0;  // A label; 0 up to Arm NN 20.05.
  bool operator==(const EventClass&) const = default;
};

struct Event {
  Guid guid = 0;
  std::uint64_t time = 0;  // Nanoseconds on a monotonic clock.
  std::uint64_t thread = 0;
  bool operator==(const Event&) const = default;
};

struct Relationship {
  LinkKind kind{};
  Guid guid = 0;
  Guid head = 0;
  Guid tail = 0;
  Guid attribute = 0;  // 0 for none, as always up to Arm NN 20.05.
  bool operator==(const Relationship&) const = default;
};

// Eight records with consecutive GUIDs, all about one entity: its declaration, a label link, two
// retention links to it, and twice an event with its execution link. Arm NN writes each execution
// so, which makes this nearly all of a long capture.
struct RecordRun {
  static constexpr std::size_t kRecords = 8;
  static constexpr std::uint16_t kFirstEvent = 4;  // Its GUID is this far above the entity's.
  static constexpr std::size_t kWireBytes = 260;

  struct Owner {
    Guid head = 0;
    Guid attribute = 0;
  };
  struct Mark {
    std::uint64_t time = 0;
    Guid event_class = 0;
  };

  Guid entity = 0;
  Guid value = 0;
  Guid key = 0;
  std::array<Owner, 2> owners;
  std::array<Mark, 2> marks;
  std::uint64_t thread = 0;
};

// What surrounds the timeline.

struct Packet {
  std::uint64_t offset = 0;  // Of its header, in the decompressed input.
  wire::PacketType type{};   // Possibly none of the named values.
  std::uint32_t payload_bytes = 0;
  std::uint32_t header_bytes = wire::kHeaderBytes;  // Four more with a sequence number.
};

struct Metadata {
  bool big_endian = false;
  std::uint32_t version = 0;
  std::uint32_t max_packet_bytes = 0;
  std::uint32_t pid = 0;
  std::string info;
  std::string hardware;
  std::string software;  // Such as "Armnn 22.0": see ReleaseOf.
  std::string process;
  bool operator==(const Metadata&) const = default;
};

struct MessageDeclaration {
  std::uint32_t id = 0;
  std::string name;
  std::string display_name;
  std::string argument_types;
  std::string argument_names;
};

// A message that the directory declares, but that is none of the five.
struct UnknownMessage {
  const MessageDeclaration& declaration;
  std::vector<Guid> guids;  // Those among its arguments.
};

struct MessageDirectory {
  std::uint8_t stream_version = 0;
  std::uint8_t guid_bytes = 0;
  std::uint8_t thread_id_bytes = 0;
  std::vector<MessageDeclaration> messages;
};

struct CounterDeclaration {
  std::uint16_t uid = 0;
  std::uint16_t last_uid = 0;  // Above `uid` where there is one counter per core.
  bool delta = false;          // Each sample is the change since the last, not a level.
  double multiplier = 1;
  std::string name;
  std::string description;
  std::string unit;
  std::string category;
  std::string device;
  std::string set;
};

struct CounterDirectory {
  bool legacy_layout = false;  // Arm NN 20.02, which sends running totals for its deltas.
  std::vector<CounterDeclaration> counters;
};

struct CounterSelection {
  std::uint32_t period_us = 0;
  std::optional<Guid> job;  // Set for a per-job selection, which has no period.
  std::vector<std::uint16_t> uids;
};

struct CounterValues {
  struct Value {
    std::uint16_t uid = 0;
    std::uint32_t value = 0;
  };
  std::uint64_t time = 0;
  std::optional<Guid> job;  // Set for a sample taken before or after a job.
  bool after_job = false;
  std::vector<Value> values;
};

// Receives records in the order of the input. Override those that matter to you.
class RecordSink {
 public:
  virtual ~RecordSink() = default;

  virtual void OnLabel(const Label& /*label*/) {}
  virtual void OnEntity(const Entity& /*entity*/) {}
  virtual void OnEventClass(const EventClass& /*event_class*/) {}
  virtual void OnEvent(const Event& /*event*/) {}
  virtual void OnRelationship(const Relationship& /*relationship*/) {}
  // A short cut. A sink that returns false gets those records one by one instead.
  virtual bool OnRecordRun(const RecordRun& /*run*/) { return false; }

  // Precedes the first packet of each stream. GUIDs and counter uids hold within one stream.
  virtual void OnStream() {}
  // Precedes the records that the packet holds.
  virtual void OnPacket(const Packet& /*packet*/) {}
  virtual void OnMetadata(const Metadata& /*metadata*/) {}
  virtual void OnMessageDirectory(const MessageDirectory& /*directory*/) {}
  virtual void OnUnknownMessage(const UnknownMessage& /*message*/) {}
  virtual void OnCounterDirectory(const CounterDirectory& /*directory*/) {}
  virtual void OnCounterSelection(const CounterSelection& /*selection*/) {}
  virtual void OnCounterValues(const CounterValues& /*values*/) {}
  virtual void OnProblem(const Diagnostic& /*diagnostic*/) {}
};

// Such as "timeline" or "counter-sample"; "unknown" for a type without a name.
std::string_view NameOf(wire::PacketType type);
std::string_view NameOf(LinkKind kind);

// Turns Arm NN's ABI number into its release: "Armnn 22.0" and "ArmNN v22.0.0" are "Arm NN 20.08".
// The name of any other software comes back unchanged.
std::string ReleaseOf(std::string_view software);

}  // namespace inferlap
