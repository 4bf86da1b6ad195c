// What a back end or an application adds to the timeline: its own entities and events.
#include <fmt/format.h>

#include "import/armnn/timeline/steps.hpp"

namespace inferlap::timeline {
namespace {

bool IsOther(const Node& node) {
  // An untyped entity that was never declared is only the trace of a lost one.
  return node.kind == Kind::kOther || (node.kind == Kind::kUntyped && (node.declared || node.name));
}

std::vector<Node*> OthersByGuid(Stream& stream, Relations& relations) {
  std::vector<Node*> others;
  for (const Kind kind : {Kind::kOther, Kind::kUntyped}) {
    for (const NodeId id : relations.NodesOf(kind)) {
      if (IsOther(stream[id])) others.push_back(&stream[id]);
    }
  }
  SortIfNeeded(others, [](const Node* a, const Node* b) { return a->guid < b->guid; });
  return others;
}

NodeId ParentOf(const Node& node) { return node.owner ? node.Owner() : node.subject; }

// Each node has one parent, so a walk that meets its own trail has found a cycle.
void BreakOwnerCycles(Stream& stream, const std::vector<Node*>& others) {
  GuidMap<std::size_t> walks;  // For each node, the walk that reached it first.
  for (std::size_t walk = 0; walk < others.size(); ++walk) {
    for (Node* node = others[walk]; walks.Find(node->guid) == nullptr;) {
      walks.Insert(node->guid, walk);
      const NodeId parent = ParentOf(*node);
      if (!parent || !IsOther(stream[parent])) break;
      const std::size_t* const parents_walk = walks.Find(stream[parent].guid);
      if (parents_walk != nullptr && *parents_walk == walk) {
        stream.Note(Problem::kCycle, node->packet,
                    NameWithGuid(node->kind, node->guid) + " owns itself");
        node->owner = node->subject = {};
      }
      node = &stream[parent];
    }
  }
}

}  // namespace

void AddOthers(Stream& stream, Relations& relations) {
  Model& model = stream.model;
  const std::vector<Node*> others = OthersByGuid(stream, relations);
  BreakOwnerCycles(stream, others);
  for (Node* node : others) {
    if (node->doubled_owner && node->type != TextOf(Word::kLayer)) {
      stream.Note(Problem::kConflictingOwners, node->packet, NameWithGuid(node->kind, node->guid));
    }
    OtherEntity other{node->guid, stream.process, node->name, node->type};
    if (const NodeId parent = ParentOf(*node)) other.parent = stream[parent].guid;
    other.span = CheckedSpan(stream, *node, Kind::kOther);
    other.thread = node->thread;
    if (node->backend) other.properties.push_back({TextOf(Word::kBackendId), node->backend});
    if (node->start == kNoTime && node->end != kNoTime) {
      model.instants.push_back(
          {node->guid, node->end, node->thread, TextOf(Word::kEndOfLife), node->guid});
    }
    node->row = model.others.Add(std::move(other)).index;
  }
  for (const auto& [node, property] : relations.properties) {
    if (IsOther(stream[node])) model.others[stream[node].row].properties.push_back(property);
  }

  for (const LooseEvent& event : stream.events) {
    if (event.linked || event.suspect) continue;
    if (event.time > kMaxTime) {
      stream.Note(Problem::kImplausibleTimes, event.packet, fmt::format("event {}", event.guid));
    } else {
      model.instants.push_back({event.guid, static_cast<Nanos>(event.time), event.thread});
    }
  }
}

}  // namespace inferlap::timeline
