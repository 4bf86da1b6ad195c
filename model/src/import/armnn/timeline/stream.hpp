// Gathers the timeline records of one stream.
//
// The eight records of an execution usually arrive as one RecordRun, and become one row. Any other
// link whose labels are already known is folded into the facts of its entity as it arrives. Every
// other record is kept as it is, and interpreted once the stream has ended, so the order of arrival
// never changes the result. The first two ways exist only for speed and memory.
#pragma once

#include <string>
#include <utility>

#include "import/armnn/timeline/execution_list.hpp"
#include "import/armnn/timeline/guid_ranges.hpp"
#include "import/armnn/timeline/node_index.hpp"
#include "import/armnn/timeline/vocabulary.hpp"

namespace inferlap::timeline {

// A loose record is one that could not be folded as it arrived.
struct LooseLink : Relationship {
  std::uint32_t packet = 0;
};

struct Retention {
  NodeId head;
  NodeId tail;
  Guid link = 0;
  std::uint32_t packet = 0;
  TextId attribute;
};

struct LooseEvent {
  Guid guid = 0;
  std::uint64_t time = 0;
  ThreadId thread;
  std::uint32_t packet = 0;
  bool linked = false;
  bool suspect = false;  // Damage follows it, and may have begun inside it.
};

class Stream {
 public:
  Stream(Model& into, ProcessId id) : model(into), process(id), executions(into.executions) {}

  void BeginPacket(std::uint64_t offset) {
    packet_ = static_cast<std::uint32_t>(packet_offsets_.size());
    packet_offsets_.push_back(offset);
  }
  void BeginDirectory() { guids.MarkDirectory(packet_); }

  // Notes that a GUID is in use, if it is one of those that count up.
  void MarkUsed(Guid guid) {
    if (guid < wire::kFirstStaticGuid) guids.AddEntity(guid, packet_);
  }

  void Add(const Label& label);
  void Add(const EventClass& event_class);

  void Add(const Entity& entity);
  void Add(const Event& event);
  void Add(const Relationship& link);
  // Says whether the records are those of an execution, and so were taken.
  bool Add(const RecordRun& run);

  // Damage begins in or after the last record.
  void DistrustLastRecord();
  // Call it after the last record.
  void Close();

  NodeId NodeFor(Guid guid, std::uint32_t packet) {
    const NodeId known = node_ids.Find(guid);
    return known ? known : AddNode(guid, packet);
  }
  Node& operator[](NodeId id) { return nodes[id.index]; }
  [[nodiscard]] NodeId IdOf(const Node& node) const { return NodeId(&node - nodes.begin()); }

  void Note(Problem problem, std::uint32_t packet, std::string detail = {}) const;
  [[nodiscard]] std::size_t Bytes() const;

  Model& model;
  ProcessId process;
  Vocabulary vocabulary;
  GuidRanges guids;
  NodeIndex node_ids;
  LargeVector<Node> nodes;
  ExecutionList executions;
  LargeVector<Retention> retentions;
  LargeVector<LooseLink> links;
  LargeVector<LooseEvent> events;
  std::vector<std::uint64_t> thread_ids;  // What this stream's ThreadIds stand for, as they came.

 private:
  // An entity or an event waits for the next record, which usually folds it away.
  enum class Held : std::uint8_t { kNothing, kEntity, kEvent, kLink };

  void Release();
  void CloseExecution();
  NodeId AddNode(Guid guid, std::uint32_t packet);
  NodeId NodeInRole(Guid guid, Kind role);
  ThreadId ThreadFor(std::uint64_t id);
  ThreadId FindThread(std::uint64_t id);

  // Each says whether it has dealt with the link.
  bool FoldProperty(const Relationship& link);
  bool FoldRetention(const Relationship& link);
  bool FoldMark(const Relationship& link);

  LargeVector<std::uint64_t> packet_offsets_;
  std::uint32_t packet_ = 0;
  Held held_ = Held::kNothing;
  Guid held_entity_ = 0;
  LooseEvent held_event_;
  Facts open_;  // The execution that is being folded.
  bool is_open_ = false;
  bool has_attributes_ = false;
  GuidMap<ThreadId> threads_;
  ThreadId last_thread_;
  NodeId last_inference_;
  std::size_t text_bytes_ = 0;
};

}  // namespace inferlap::timeline
