// Finds the node of a GUID. A long capture has a few nodes that are sought millions of times, and
// millions that are made in rising order and soon forgotten. Neither kind touches a large table.
#pragma once

#include <algorithm>
#include <vector>

#include "timeline/facts.hpp"
#include "timeline/guid_map.hpp"

namespace inferlap::timeline {

class NodeIndex {
 public:
  // None if the GUID has no node.
  NodeId Find(Guid guid) {
    const Entry& recent = recent_[SlotOf(guid)];
    return recent.guid == guid && recent.node ? recent.node : Search(guid);
  }

  void Add(Guid guid, NodeId node) {
    if (rising_.empty() || guid > rising_.back().guid) {
      rising_.push_back({guid, node});
    } else {
      stragglers_.Insert(guid, node);
    }
    if (recent_.size() < std::min<std::size_t>(node.index, kMostRecent)) {
      recent_.assign(4 * recent_.size(), {});
    }
    recent_[SlotOf(guid)] = {guid, node};
  }

  [[nodiscard]] std::size_t Bytes() const {
    return rising_.size() * sizeof(Entry) + stragglers_.Bytes();
  }

 private:
  static constexpr std::size_t kMostRecent = 4096;

  struct Entry {
    Guid guid = 0;
    NodeId node;
  };

  [[nodiscard]] std::size_t SlotOf(Guid guid) const {
    return guid * kGoldenRatio >> 40 & (recent_.size() - 1);
  }

  [[gnu::noinline]] NodeId Search(Guid guid) {
    if (rising_.empty() || guid > rising_.back().guid) return {};
    // Links are read in order, so the next to be sought usually follows the last that was found.
    std::size_t at = std::min(finger_ + 1, rising_.size() - 1);
    if (rising_[at].guid != guid) {
      at = std::partition_point(rising_.begin(), rising_.end(),
                                [&](const Entry& entry) { return entry.guid < guid; }) -
           rising_.begin();
    }
    finger_ = at;
    const NodeId* node = rising_[at].guid == guid ? &rising_[at].node : stragglers_.Find(guid);
    if (node == nullptr) return {};
    recent_[SlotOf(guid)] = {guid, *node};
    return *node;
  }

  std::vector<Entry> recent_ = std::vector<Entry>(16);
  LargeVector<Entry> rising_;
  GuidMap<NodeId> stragglers_;
  std::size_t finger_ = 0;
};

}  // namespace inferlap::timeline
