// Reads the meaning of a stream's loose links: properties first, as they give the kinds on which
// the meaning of ownership depends, then times.
#include <fmt/format.h>

#include <array>
#include <tuple>

#include "import/armnn/timeline/steps.hpp"

namespace inferlap::timeline {
namespace {

Kind KindOf(TextId type) {
  if (!type) return Kind::kUntyped;
  if (type == TextOf(Word::kWorkloadExecution)) return Kind::kExecution;
  if (type == TextOf(Word::kWorkload)) return Kind::kWorkload;
  if (type == TextOf(Word::kInference)) return Kind::kInference;
  if (type == TextOf(Word::kLayer)) return Kind::kLayer;
  return type == TextOf(Word::kNetwork) ? Kind::kNetwork : Kind::kOther;
}

// Who may retain whom. The two kinds tell the meaning, so the old dialect needs no attribute.
struct Ownership {
  Kind head;
  Kind tail;
  Word attribute;
};
constexpr auto kOwnerships = std::to_array<Ownership>({
    {Kind::kLayer, Kind::kWorkload, Word::kChild},
    {Kind::kNetwork, Kind::kInference, Word::kExecutionOf},
    {Kind::kInference, Kind::kExecution, Word::kChild},
    {Kind::kWorkload, Kind::kExecution, Word::kExecutionOf},
    {Kind::kNetwork, Kind::kLayer, Word::kChild},
});

const Ownership* FindOwnership(Kind head, Kind tail) {
  for (const Ownership& rule : kOwnerships) {
    if (rule.head == head && rule.tail == tail) return &rule;
  }
  return nullptr;
}

class LinkInterpreter {
 public:
  explicit LinkInterpreter(Stream& stream)
      : stream_(stream), retentions_(std::move(stream.retentions)) {}

  Relations Run() {
    for (const LooseLink& link : stream_.links) {
      if (link.kind == LinkKind::kLabel) ReadProperty(link);
      if (link.kind == LinkKind::kExecution) marks_.push_back(&link);
      if (link.kind == LinkKind::kRetention) {
        retentions_.push_back({stream_.NodeFor(link.head, link.packet),
                               stream_.NodeFor(link.tail, link.packet), link.guid, link.packet,
                               stream_.vocabulary.LabelText(link.attribute)});
      }
    }
    SortUnique(retentions_, [&](const Retention& r) {
      return std::tie(r.link, stream_[r.head].guid, stream_[r.tail].guid);
    });
    stream_.executions.Sort();
    ReadMarks();
    SettleKinds();
    // Claims are most of them, and take the place of those that have been read.
    Retention* next_claim = retentions_.begin();
    for (const Retention& retention : retentions_) {
      if (IsClaim(retention)) {
        *next_claim++ = retention;
      } else {
        ReadRetention(retention);
      }
    }
    retentions_.erase(next_claim, retentions_.end());
    relations_.claims = std::move(retentions_);
    return std::move(relations_);
  }

 private:
  void ReadProperty(const LooseLink& link) {
    const Property property{stream_.vocabulary.LabelText(link.attribute),
                            stream_.vocabulary.LabelText(link.tail)};
    if (!property.value || (!property.key && link.attribute != 0)) {
      const Guid label = property.value ? link.attribute : link.tail;
      return stream_.Note(Problem::kUndeclared, link.packet, fmt::format("label {}", label));
    }
    const NodeId id = stream_.NodeFor(link.head, link.packet);
    Node& node = stream_[id];
    TextId* const field = property.key == TextOf(Word::kType)        ? &node.type
                          : property.key == TextOf(Word::kName)      ? &node.name
                          : property.key == TextOf(Word::kBackendId) ? &node.backend
                                                                     : nullptr;
    if (field == nullptr) {
      relations_.properties.emplace_back(id, property);
    } else if (!*field) {
      *field = property.value;
    } else if (*field != property.value) {
      stream_.Note(Problem::kConflictingLabel, link.packet,
                   fmt::format("the {} of entity {}", stream_.model.text[property.key], node.guid));
    }
    if (field == &node.type && node.type == TextOf(Word::kNetwork)) {
      relations_.networks[id].declarations.push_back(link.guid);
    }
  }

  // The events of that GUID. There are several only if they contradict each other.
  std::span<LooseEvent> EventsOf(Guid guid) {
    const std::span events(stream_.events);
    // Links and events are both sorted, so the next is usually the one.
    if (next_event_ >= events.size() || events[next_event_].guid != guid) {
      next_event_ = std::partition_point(events.begin(), events.end(),
                                         [&](const LooseEvent& e) { return e.guid < guid; }) -
                    events.begin();
    }
    const std::size_t first = next_event_;
    constexpr std::size_t kEnoughToContradict = 2;
    while (next_event_ < events.size() && events[next_event_].guid == guid &&
           next_event_ - first < kEnoughToContradict) {
      ++next_event_;
    }
    const std::span found = events.subspan(first, next_event_ - first);
    if (found.size() == kEnoughToContradict) next_event_ = first;
    return found;
  }

  void ReadMarks() {
    SortEvents();
    std::vector<const LooseLink*> unresolved;
    for (const LooseLink* link : marks_) {
      if (!ReadMark(*link)) unresolved.push_back(link);
    }
    if (unresolved.empty()) return;
    UnfoldEvents(unresolved);
    for (const LooseLink* link : unresolved) {
      // An execution link may also say that one entity depends on another.
      if (ReadMark(*link) || stream_.node_ids.Find(link->tail) ||
          stream_.executions.Contains(link->tail)) {
        continue;
      }
      stream_.Note(Problem::kUndeclared, link->packet, fmt::format("event {}", link->tail));
    }
  }

  void SortEvents() {
    SortUnique(stream_.events, [](const LooseEvent& e) { return std::tie(e.guid, e.time); });
    next_event_ = 0;
  }

  // An event that was folded into one entity may mark something else too.
  void UnfoldEvents(const std::vector<const LooseLink*>& links) {
    GuidMap<bool> sought;
    for (const LooseLink* link : links) sought.Insert(link->tail, true);
    const auto unfold = [&](const Facts& facts) {
      for (const auto& [distance, time] :
           {std::pair(facts.start_event, facts.start), std::pair(facts.end_event, facts.end)}) {
        if (distance == 0 || sought.Find(facts.guid + distance) == nullptr) continue;
        stream_.events.push_back({facts.guid + distance, static_cast<std::uint64_t>(time),
                                  facts.thread, facts.packet, true});
      }
    };
    stream_.executions.ForEachPart(unfold);
    std::for_each(stream_.nodes.begin(), stream_.nodes.end(), unfold);
    SortEvents();
  }

  bool ReadMark(const LooseLink& link) {
    const std::span<LooseEvent> events = EventsOf(link.tail);
    const TextId event_class = stream_.vocabulary.ClassName(link.attribute);
    for (LooseEvent& event : events) {
      Node& node = stream_[stream_.NodeFor(link.head, link.packet)];
      const auto time = static_cast<Nanos>(event.time);
      event.linked = true;
      if (event.time > kMaxTime) {
        node.absurd_time = true;
      } else if (event_class == TextOf(Word::kStartOfLife)) {
        node.SetStart(time, event.thread);
      } else if (event_class == TextOf(Word::kEndOfLife)) {
        node.SetEnd(time, event.thread);
      } else {
        stream_.model.instants.push_back({event.guid, time, event.thread, event_class, link.head});
      }
    }
    return !events.empty();
  }

  void SettleKinds() {
    std::vector<NodeId> untyped;
    std::array<Guid, kKindCount> last{};
    std::array<bool, kKindCount> disordered{};
    const auto list = [&](const Node& node) {
      const auto kind = static_cast<std::size_t>(node.kind);
      disordered.at(kind) |= node.guid < std::exchange(last.at(kind), node.guid);
      relations_.by_kind.at(kind).push_back(stream_.IdOf(node));
    };
    for (Node& node : stream_.nodes) {
      node.kind = KindOf(node.type);
      if (node.kind == Kind::kUntyped && stream_.executions.Contains(node.guid)) {
        node.kind = Kind::kExecution;
      }
      node.kind == Kind::kUntyped ? untyped.push_back(stream_.IdOf(node)) : list(node);
    }
    if (!untyped.empty()) {
      for (const Retention& retention : retentions_) GuessRoles(retention);
      FindOutputSyncs(untyped);
    }
    const std::vector<Guid>& syncs = relations_.output_syncs;
    for (const NodeId id : untyped) {
      Node& node = stream_[id];
      if (!node.declared) {
        node.kind = node.role;
        if (!std::binary_search(syncs.begin(), syncs.end(), node.guid)) {
          stream_.Note(Problem::kUndeclared, node.packet, NameWithGuid(node.kind, node.guid));
        }
      }
      list(node);
    }
    for (std::size_t kind = 0; kind < kKindCount; ++kind) {
      if (!disordered.at(kind)) continue;
      std::sort(relations_.by_kind.at(kind).begin(), relations_.by_kind.at(kind).end(),
                [&](NodeId a, NodeId b) { return stream_[a].guid < stream_[b].guid; });
    }
  }

  // A lost declaration takes the GUIDs of its links with it. One that was never made leaves only
  // the workload's own GUID missing.
  void FindOutputSyncs(std::span<const NodeId> untyped) {
    std::vector<Guid> undeclared;
    for (const NodeId id : untyped) {
      const Node& node = stream_[id];
      if (!node.declared && node.role == Kind::kWorkload) undeclared.push_back(node.guid);
    }
    SortIfNeeded(undeclared, std::less());
    relations_.output_syncs = stream_.guids.CloseGapsWith(undeclared);
  }

  // Where a declaration was lost, a surviving link may still tell what the entity is.
  void GuessRoles(const Retention& retention) {
    Node& head = stream_[retention.head];
    Node& tail = stream_[retention.tail];
    for (const Ownership& rule : kOwnerships) {
      if (retention.attribute != TextOf(rule.attribute)) continue;
      if (head.kind == Kind::kUntyped && tail.kind == rule.tail) head.role = rule.head;
      if (tail.kind == Kind::kUntyped && head.kind == rule.head) tail.role = rule.tail;
    }
  }

  bool IsClaim(const Retention& retention) {
    return stream_[retention.head].kind == Kind::kLayer &&
           stream_[retention.tail].kind == Kind::kWorkload;
  }

  void ReadRetention(const Retention& retention) {
    const Node& head = stream_[retention.head];
    Node& tail = stream_[retention.tail];
    const bool is_child = retention.attribute == TextOf(Word::kChild);
    const auto is_custom = [](Kind kind) { return kind == Kind::kOther || kind == Kind::kUntyped; };

    // Where bytes are missing inside a link, its tail is that of a later one. That entity's
    // declaration went with them, and its GUID was drawn after the link's.
    const bool tail_is_guessed = !tail.declared && !tail.type && tail.kind == tail.role;
    if (tail_is_guessed && tail.kind == Kind::kExecution && retention.link < tail.guid) return;

    if (is_custom(tail.kind)) {
      if (is_child) tail.SetOwner(retention.head);
      if (!is_child && !tail.subject) tail.subject = retention.head;
    } else if (head.kind == Kind::kLayer && tail.kind == Kind::kLayer && !is_child) {
      relations_.connections.push_back(retention);
    } else if (const Ownership* rule = FindOwnership(head.kind, tail.kind)) {
      if (tail.kind == Kind::kLayer) relations_.layers.push_back(retention.tail);
      if (rule->attribute == Word::kChild) return tail.SetOwner(retention.head);
      tail.SetSubject(retention.head);
    } else if (!is_custom(head.kind)) {
      const bool loops = &head == &tail || FindOwnership(tail.kind, head.kind) != nullptr;
      stream_.Note(loops ? Problem::kCycle : Problem::kConflictingOwners, retention.packet,
                   fmt::format("{} cannot own {}", NameWithGuid(head.kind, head.guid),
                               NameWithGuid(tail.kind, tail.guid)));
    }
  }

  Stream& stream_;
  Relations relations_;
  LargeVector<Retention> retentions_;
  LargeVector<const LooseLink*> marks_;
  std::size_t next_event_ = 0;
};

}  // namespace

Relations InterpretLinks(Stream& stream) {
  Relations relations = LinkInterpreter(stream).Run();
  stream.links.clear();
  return relations;
}

std::string NameWithGuid(Kind kind, Guid guid) {
  constexpr std::array kNames{"entity",    "network",   "layer", "workload",
                              "inference", "execution", "entity"};
  return fmt::format("{} with GUID {}", kNames.at(static_cast<std::size_t>(kind)), guid);
}

}  // namespace inferlap::timeline
