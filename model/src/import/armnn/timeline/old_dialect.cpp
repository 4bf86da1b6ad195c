// Up to 20.05 a link has no attribute. A second link, from the first or from its event, says what
// the attribute would.
#include <algorithm>
#include <set>

#include "import/armnn/timeline/steps.hpp"

namespace inferlap::timeline {
namespace {

// The old dialect gives event classes no name, and their GUIDs depend on the standard library. If
// just two nameless ones are in use, the start is the one that comes first for most entities.
void NameEventClasses(Stream& stream) {
  std::set<Guid> classes;
  for (const LooseLink& link : stream.links) {
    if (link.kind != LinkKind::kExecution || link.attribute == 0) continue;
    if (stream.vocabulary.ClassName(link.attribute)) return;
    classes.insert(link.attribute);
  }
  if (classes.size() != 2) return;

  GuidMap<std::uint64_t> times;
  for (const LooseEvent& event : stream.events) times.Insert(event.guid, event.time);
  GuidMap<const LooseLink*> first_marks;
  std::int64_t lower_comes_first = 0;
  for (const LooseLink& link : stream.links) {
    const std::uint64_t* time = times.Find(link.tail);
    if (link.kind != LinkKind::kExecution || link.attribute == 0 || time == nullptr) continue;
    const LooseLink& other = *first_marks.Insert(link.head, &link);
    const std::uint64_t other_time = *times.Find(other.tail);
    if (other.attribute == link.attribute || other_time == *time) continue;
    lower_comes_first += (other.attribute < link.attribute) == (other_time < *time) ? 1 : -1;
  }
  const bool in_order = lower_comes_first >= 0;
  stream.vocabulary.Name(in_order ? *classes.begin() : *classes.rbegin(), Word::kStartOfLife);
  stream.vocabulary.Name(in_order ? *classes.rbegin() : *classes.begin(), Word::kEndOfLife);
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
  const auto take_qualifier = [&](const LooseLink& link) {
    if (!is_old(link)) return false;
    if (link.kind == LinkKind::kData) {
      class_of_event.Insert(link.head, link.tail);
      return true;
    }
    const bool qualifies = link.kind == LinkKind::kLabel && old_links.Find(link.head) != nullptr &&
                           !is_declared(link.head);
    if (qualifies) label_of_link.Insert(link.head, link.tail);
    return qualifies;
  };
  stream.links.erase(std::remove_if(stream.links.begin(), stream.links.end(), take_qualifier),
                     stream.links.end());

  for (LooseLink& link : stream.links) {
    if (!is_old(link)) continue;
    const Guid* attribute = link.kind == LinkKind::kExecution ? class_of_event.Find(link.tail)
                                                              : label_of_link.Find(link.guid);
    if (attribute != nullptr) link.attribute = *attribute;
  }
  NameEventClasses(stream);
}

}  // namespace inferlap::timeline
