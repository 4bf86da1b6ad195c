#include "timeline/stream.hpp"

#include <fmt/format.h>

namespace inferlap::timeline {

void Stream::Add(const Label& label) {
  if (label.guid < wire::kFirstStaticGuid) guids.AddEntity(label.guid, packet_);
  Release();
  const std::size_t known = model.text.size();
  if (!vocabulary.Declare(label.guid, model.text.Intern(label.text))) {
    Note(Problem::kConflictingLabel, packet_, fmt::format("label {}", label.guid));
  }
  constexpr std::size_t kBytesPerText = 96;
  if (model.text.size() > known) text_bytes_ += label.text.size() + kBytesPerText;
}

void Stream::Add(const EventClass& event_class) {
  if (event_class.guid < wire::kFirstStaticGuid) guids.AddEntity(event_class.guid, packet_);
  Release();
  vocabulary.Declare(event_class);
}

NodeId Stream::AddNode(Guid guid, std::uint32_t packet) {
  const NodeId id(nodes.size());
  nodes.push_back({{.guid = guid, .packet = packet}});
  node_ids.Add(guid, id);
  return id;
}

void Stream::ReleaseHeld() {
  if (held_ == Held::kEntity) (*this)[NodeFor(held_entity_, packet_)].declared = true;
  if (held_ == Held::kEvent) events.push_back(held_event_);
  held_ = Held::kNothing;
}

void Stream::Keep(const Relationship& link) {
  Release();
  links.push_back({link, packet_});
  has_attributes_ = has_attributes_ || link.attribute != 0;
  held_ = Held::kLink;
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
  if (is_open_) executions.Add(open_);
  is_open_ = false;
}

void Stream::Note(Problem problem, std::uint32_t packet, std::string detail) const {
  Diagnostic diagnostic{problem, 1, std::nullopt, std::move(detail)};
  // Records that a caller fed directly came in no packet.
  if (packet < packet_offsets_.size()) diagnostic.offset = packet_offsets_[packet];
  model.Note(diagnostic);
}

std::size_t Stream::Bytes() const {
  return executions.Size() * sizeof(Facts) + nodes.size() * sizeof(Node) + node_ids.Bytes() +
         links.size() * sizeof(LooseLink) + events.size() * sizeof(LooseEvent) + guids.Bytes() +
         vocabulary.Bytes() + text_bytes_ + threads_.Bytes() +
         packet_offsets_.size() * sizeof(std::uint64_t);
}

}  // namespace inferlap::timeline
