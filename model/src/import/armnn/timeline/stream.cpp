#include "import/armnn/timeline/stream.hpp"

#include <fmt/format.h>

namespace inferlap::timeline {

void Stream::Add(const Label& label) {
  MarkUsed(label.guid);
  Release();
  // Every workload declares its back end's label again.
  const TextId declared = vocabulary.DeclaredText(label.guid);
  if (declared && model.text[declared] == label.text) return;
  const std::size_t known = model.text.size();
  if (!vocabulary.Declare(label.guid, model.text.Intern(label.text))) {
    Note(Problem::kConflictingLabel, packet_, fmt::format("label {}", label.guid));
  }
  constexpr std::size_t kBytesPerText = 96;
  if (model.text.size() > known) text_bytes_ += label.text.size() + kBytesPerText;
}

void Stream::Add(const EventClass& event_class) {
  MarkUsed(event_class.guid);
  Release();
  vocabulary.Declare(event_class);
}

[[gnu::noinline]] NodeId Stream::AddNode(Guid guid, std::uint32_t packet) {
  const NodeId id(nodes.size());
  Node& node = nodes.emplace_back();
  node.guid = guid;
  node.packet = packet;
  node_ids.Add(guid, id);
  return id;
}

void Stream::Add(const Entity& entity) {
  guids.AddEntity(entity.guid, packet_);
  Release();
  held_ = Held::kEntity;
  held_entity_ = entity.guid;
}

void Stream::Add(const Event& event) {
  guids.AddLink(event.guid, packet_);
  Release();
  held_ = Held::kEvent;
  // Field by field, because a copy of the whole waits for its parts to be stored.
  held_event_.guid = event.guid;
  held_event_.time = event.time;
  held_event_.thread = ThreadFor(event.thread);
  held_event_.packet = packet_;
  held_event_.suspect = false;
}

void Stream::Add(const Relationship& link) {
  guids.AddLink(link.guid, packet_);
  const bool folded = (link.kind == LinkKind::kLabel && FoldProperty(link)) ||
                      (link.kind == LinkKind::kRetention && FoldRetention(link)) ||
                      (link.kind == LinkKind::kExecution && FoldMark(link));
  Release();
  has_attributes_ = has_attributes_ || link.attribute != 0;
  if (folded) return;
  links.push_back({link, packet_});
  held_ = Held::kLink;
}

[[gnu::hot, gnu::flatten]] bool Stream::Add(const RecordRun& run) {
  if (!vocabulary.Is(run.key, Word::kType) || !vocabulary.Is(run.value, Word::kWorkloadExecution) ||
      !vocabulary.Is(run.owners[0].attribute, Word::kChild) ||
      !vocabulary.Is(run.owners[1].attribute, Word::kExecutionOf) ||
      !vocabulary.IsStart(run.marks[0].event_class) ||
      !vocabulary.IsEnd(run.marks[1].event_class) ||
      std::max(run.marks[0].time, run.marks[1].time) > kMaxTime) [[unlikely]] {
    return false;
  }
  guids.AddEntity(run.entity, packet_);
  guids.AddFollowingLinks(RecordRun::kRecords - 1);
  Release();
  CloseExecution();
  // Neighbouring executions nearly always belong to one inference.
  if (!last_inference_ || (*this)[last_inference_].guid != run.owners[0].head) {
    last_inference_ = NodeFor(run.owners[0].head, packet_);
  }
  (*this)[last_inference_].role = Kind::kInference;
  executions.Add({run.entity, static_cast<Nanos>(run.marks[0].time),
                  static_cast<Nanos>(run.marks[1].time), last_inference_,
                  NodeInRole(run.owners[1].head, Kind::kWorkload), ThreadFor(run.thread), packet_,
                  RecordRun::kFirstEvent, RecordRun::kFirstEvent + 2});
  return true;
}

void Stream::Release() {
  if (held_ == Held::kEntity) (*this)[NodeFor(held_entity_, packet_)].declared = true;
  if (held_ == Held::kEvent) events.push_back(held_event_);
  held_ = Held::kNothing;
}

void Stream::CloseExecution() {
  if (is_open_) executions.Add(open_);
  is_open_ = false;
}

NodeId Stream::NodeInRole(Guid guid, Kind role) {
  const NodeId id = NodeFor(guid, packet_);
  (*this)[id].role = role;
  return id;
}

ThreadId Stream::ThreadFor(std::uint64_t id) {
  if (!last_thread_ || thread_ids[last_thread_.index] != id) last_thread_ = FindThread(id);
  return last_thread_;
}

[[gnu::noinline]] ThreadId Stream::FindThread(std::uint64_t id) {
  const ThreadId thread = threads_.Insert(id, ThreadId(thread_ids.size()));
  if (thread.index == thread_ids.size()) thread_ids.push_back(id);
  return thread;
}

bool Stream::FoldProperty(const Relationship& link) {
  const bool is_type = vocabulary.Is(link.attribute, Word::kType);
  if (is_type && held_ == Held::kEntity && link.head == held_entity_ &&
      vocabulary.Is(link.tail, Word::kWorkloadExecution)) {
    CloseExecution();
    open_ = {.guid = link.head, .packet = packet_};
    is_open_ = true;
    held_ = Held::kNothing;
    return true;
  }
  if (!is_type && !vocabulary.Is(link.attribute, Word::kBackendId)) return false;
  // The link that declares a network marks a place among the GUIDs, so it is kept.
  const TextId value = vocabulary.DeclaredText(link.tail);
  if (!value || value == TextOf(Word::kNetwork)) return false;
  Node& node = (*this)[NodeFor(link.head, packet_)];
  TextId& field = is_type ? node.type : node.backend;
  if (!field) field = value;
  return field == value;
}

bool Stream::FoldRetention(const Relationship& link) {
  const bool is_child = vocabulary.Is(link.attribute, Word::kChild);
  if (!is_child && !vocabulary.Is(link.attribute, Word::kExecutionOf)) return false;
  NodeId& field = is_child ? open_.owner : open_.subject;
  if (is_open_ && link.tail == open_.guid && !field) {
    field = NodeInRole(link.head, is_child ? Kind::kInference : Kind::kWorkload);
  } else {
    retentions.push_back({NodeFor(link.head, packet_), NodeFor(link.tail, packet_), link.guid,
                          packet_, TextOf(is_child ? Word::kChild : Word::kExecutionOf)});
  }
  return true;
}

bool Stream::FoldMark(const Relationship& link) {
  const bool starts = vocabulary.IsStart(link.attribute);
  const auto distance = static_cast<std::uint16_t>(link.tail - link.head);
  if (held_ != Held::kEvent || link.tail != held_event_.guid || held_event_.time > kMaxTime ||
      distance == 0 || link.tail != link.head + distance ||
      (!starts && !vocabulary.IsEnd(link.attribute))) {
    return false;
  }
  Facts& facts = is_open_ && link.head == open_.guid ? open_ : (*this)[NodeFor(link.head, packet_)];
  if ((starts ? facts.start : facts.end) != kNoTime) return false;
  const auto time = static_cast<Nanos>(held_event_.time);
  starts ? facts.SetStart(time, held_event_.thread) : facts.SetEnd(time, held_event_.thread);
  (starts ? facts.start_event : facts.end_event) = distance;
  held_ = Held::kNothing;
  return true;
}

void Stream::DistrustLastRecord() {
  if (held_ == Held::kEvent) held_event_.suspect = true;
  if (held_ == Held::kLink) {
    // Damage that begins inside a link reaches its last field.
    const LooseLink& link = links.back();
    const bool intact = has_attributes_ ? vocabulary.LabelText(link.attribute) ||
                                              vocabulary.ClassName(link.attribute)
                                        : link.tail != 0;
    if (!intact) links.pop_back();
  }
  Release();
}

void Stream::Close() {
  Release();
  CloseExecution();
}

void Stream::Note(Problem problem, std::uint32_t packet, std::string detail) const {
  Diagnostic diagnostic{problem, 1, std::nullopt, std::move(detail)};
  // Records that a caller fed directly came in no packet.
  if (packet < packet_offsets_.size()) diagnostic.offset = packet_offsets_[packet];
  model.Note(diagnostic);
}

std::size_t Stream::Bytes() const {
  return executions.Bytes() + retentions.size() * sizeof(Retention) + nodes.size() * sizeof(Node) +
         node_ids.Bytes() + links.size() * sizeof(LooseLink) + events.size() * sizeof(LooseEvent) +
         guids.Bytes() + vocabulary.Bytes() + text_bytes_ + threads_.Bytes() +
         packet_offsets_.size() * sizeof(std::uint64_t);
}

}  // namespace inferlap::timeline
