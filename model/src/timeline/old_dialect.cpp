// Up to 20.05 a link has no attribute. A second link, from the first or from its event, says what
// the attribute would.
#include <algorithm>
#include <map>

#include "timeline/graph.hpp"

namespace inferlap::timeline {
namespace {

// The old dialect gives event classes no name, and their GUIDs depend on the standard library. If
// just two nameless ones are in use, the one that happens first is the start.
void NameEventClasses(Stream& stream, const GuidMap<Guid>& class_of_event) {
  std::map<Guid, std::uint64_t> earliest;
  for (const LooseEvent& event : stream.events) {
    const Guid* event_class = class_of_event.Find(event.guid);
    if (event_class == nullptr) continue;
    if (stream.vocabulary.ClassName(*event_class)) return;
    const auto at = earliest.emplace(*event_class, event.time).first;
    at->second = std::min(at->second, event.time);
  }
  if (earliest.size() != 2) return;
  const bool in_order = earliest.begin()->second < earliest.rbegin()->second;
  stream.vocabulary.Name(earliest.begin()->first, in_order ? Word::kStartOfLife : Word::kEndOfLife);
  stream.vocabulary.Name(earliest.rbegin()->first,
                         in_order ? Word::kEndOfLife : Word::kStartOfLife);
}

}  // namespace

void ModerniseLinks(Stream& stream) {
  const auto is_old = [](const LooseLink& link) { return link.attribute == 0; };
  if (std::none_of(stream.links.begin(), stream.links.end(), is_old)) return;

  GuidMap<bool> old_links;
  for (const LooseLink& link : stream.links) {
    if (is_old(link)) old_links.Insert(link.guid, true);
  }
  const auto is_declared = [&](Guid guid) {
    const NodeId node = stream.node_ids.Find(guid);
    return node && stream[node].declared;
  };
  GuidMap<Guid> label_of_link;
  GuidMap<Guid> class_of_event;
  std::erase_if(stream.links, [&](const LooseLink& link) {
    if (!is_old(link)) return false;
    if (link.kind == LinkKind::kData) {
      class_of_event.Insert(link.head, link.tail);
      return true;
    }
    const bool qualifies = link.kind == LinkKind::kLabel && old_links.Find(link.head) != nullptr &&
                           !is_declared(link.head);
    if (qualifies) label_of_link.Insert(link.head, link.tail);
    return qualifies;
  });

  for (LooseLink& link : stream.links) {
    if (!is_old(link)) continue;
    const Guid* attribute = link.kind == LinkKind::kExecution ? class_of_event.Find(link.tail)
                                                              : label_of_link.Find(link.guid);
    if (attribute != nullptr) link.attribute = *attribute;
  }
  NameEventClasses(stream, class_of_event);
}

}  // namespace inferlap::timeline
