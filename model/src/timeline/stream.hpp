// Gathers the timeline records of one stream.
//
// Nearly all records belong to executions, and come eight in a row. Those are folded into one Facts
// as they arrive. Every other record is kept as it is, and understood once the stream has ended, so
// the order of arrival never changes the result.
#pragma once

#include <string>
#include <utility>

#include "timeline/execution_list.hpp"
#include "timeline/guid_runs.hpp"
#include "timeline/node_index.hpp"
#include "timeline/vocabulary.hpp"

namespace inferlap::timeline {

struct LooseLink : Relationship {
  std::uint32_t packet = 0;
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
  Stream(Model& into, ProcessId id) : model(into), process(id) {}

  void BeginPacket(std::uint64_t offset) {
    packet_ = static_cast<std::uint32_t>(packet_offsets_.size());
    packet_offsets_.push_back(offset);
  }
  void BeginDirectory() { guids.MarkDirectory(packet_); }

  void Add(const Label& label);
  void Add(const EventClass& event_class);

  void Add(const Entity& entity) {
    guids.AddEntity(entity.guid, packet_);
    Release();
    held_ = Held::kEntity;
    held_entity_ = entity.guid;
  }

  void Add(const Event& event) {
    guids.AddLink(event.guid, packet_);
    Release();
    held_ = Held::kEvent;
    held_event_ = {event.guid, event.time, ThreadFor(event.thread), packet_};
  }

  void Add(const Relationship& link) {
    guids.AddLink(link.guid, packet_);
    if (!Fold(link)) Keep(link);
  }

  // Damage begins in or after the last record.
  void DistrustLastRecord();
  // Call it after the last record.
  void Close();

  NodeId NodeFor(Guid guid, std::uint32_t packet) {
    const NodeId known = node_ids.Find(guid);
    return known ? known : AddNode(guid, packet);
  }
  Node& operator[](NodeId id) { return nodes[id.index]; }

  void Note(Problem problem, std::uint32_t packet, std::string detail = {}) const;
  [[nodiscard]] std::size_t Bytes() const;

  Model& model;
  ProcessId process;
  Vocabulary vocabulary;
  GuidRuns guids;
  NodeIndex node_ids;
  LargeVector<Node> nodes;
  ExecutionList executions;
  LargeVector<LooseLink> links;
  LargeVector<LooseEvent> events;
  std::vector<std::uint64_t> thread_ids;  // What this stream's ThreadIds stand for, as they came.

 private:
  // An entity or an event waits for the next record, which usually folds it away.
  enum class Held : std::uint8_t { kNothing, kEntity, kEvent, kLink };

  void Release() {
    if (held_ != Held::kNothing) ReleaseHeld();
  }
  void ReleaseHeld();
  NodeId AddNode(Guid guid, std::uint32_t packet);
  void Keep(const Relationship& link);

  bool Fold(const Relationship& link) {
    switch (link.kind) {
      case LinkKind::kLabel:
        return FoldType(link);
      case LinkKind::kRetention:
        return is_open_ && link.tail == open_.guid && FoldOwner(link);
      case LinkKind::kExecution:
        return is_open_ && link.head == open_.guid && FoldEvent(link);
      default:
        return false;
    }
  }

  bool FoldType(const Relationship& link) {
    if (held_ != Held::kEntity || link.head != held_entity_ ||
        !vocabulary.Is(link.tail, Word::kWorkloadExecution) ||
        !vocabulary.Is(link.attribute, Word::kType)) {
      return false;
    }
    if (is_open_) executions.Add(open_);
    open_ = {.guid = link.head, .packet = packet_};
    is_open_ = true;
    held_ = Held::kNothing;
    return true;
  }

  bool FoldOwner(const Relationship& link) {
    if (!open_.owner && vocabulary.Is(link.attribute, Word::kChild)) {
      open_.owner = NodeFor(link.head, packet_);
      (*this)[open_.owner].role = Kind::kInference;
    } else if (!open_.subject && vocabulary.Is(link.attribute, Word::kExecutionOf)) {
      open_.subject = NodeFor(link.head, packet_);
      (*this)[open_.subject].role = Kind::kWorkload;
    } else {
      return false;
    }
    Release();
    return true;
  }

  bool FoldEvent(const Relationship& link) {
    const auto distance = static_cast<std::uint16_t>(link.tail - open_.guid);
    if (held_ != Held::kEvent || link.tail != held_event_.guid || distance == 0 ||
        link.tail != open_.guid + distance || held_event_.time > kMaxTime) {
      return false;
    }
    const auto time = static_cast<Nanos>(held_event_.time);
    if (open_.start == kNoTime && vocabulary.IsStart(link.attribute)) {
      open_.SetStart(time, held_event_.thread);
      open_.start_event = distance;
    } else if (open_.end == kNoTime && vocabulary.IsEnd(link.attribute)) {
      open_.SetEnd(time, held_event_.thread);
      open_.end_event = distance;
    } else {
      return false;
    }
    held_ = Held::kNothing;
    return true;
  }

  ThreadId ThreadFor(std::uint64_t id) {
    if (!last_thread_ || thread_ids[last_thread_.index] != id) [[unlikely]] {
      last_thread_ = threads_.Insert(id, ThreadId(thread_ids.size()));
      if (last_thread_.index == thread_ids.size()) thread_ids.push_back(id);
    }
    return last_thread_;
  }

  std::vector<std::uint64_t> packet_offsets_;
  std::uint32_t packet_ = 0;
  Held held_ = Held::kNothing;
  Guid held_entity_ = 0;
  LooseEvent held_event_;
  Facts open_;  // The execution that is being folded.
  bool is_open_ = false;
  bool has_attributes_ = false;
  GuidMap<ThreadId> threads_;
  ThreadId last_thread_;
  std::size_t text_bytes_ = 0;
};

}  // namespace inferlap::timeline
