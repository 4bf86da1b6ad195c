// Finds the node of a GUID. A long capture has a few nodes that are sought millions of times, and
// millions that are made in rising order and soon forgotten. Neither kind touches a large table.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "import/armnn/timeline/facts.hpp"
#include "import/armnn/timeline/guid_map.hpp"

namespace inferlap::timeline {

class NodeIndex {
 public:
  // None if the GUID has no node.
  NodeId Find(Guid guid) {
    if (guid >= highest_.guid) return guid == highest_.guid ? highest_.node : NodeId();
    // An inference's own nodes are not sought again. Their slots would be out of the processor's
    // cache, and would only push the others out.
    if (guid >= first_new_guid_) {
      for (const Entry& entry : Newest()) {
        if (entry.guid == guid) return entry.node;
      }
    }
    const Entry& sought = sought_[SlotOf(guid)];
    return sought.guid == guid && sought.node ? sought.node : Search(guid);
  }

  void Add(Guid guid, NodeId node) {
    if (guid >= highest_.guid) {
      highest_ = {guid, node};
      rising_.emplace_back(highest_);
      first_new_guid_ = Newest().front().guid;
    } else {
      stragglers_.Insert(guid, node);
    }
    if (sought_.size() < std::min<std::size_t>(4 * std::size_t{node.index}, kMostSought)) {
      sought_.assign(4 * sought_.size(), {});
    }
  }

  [[nodiscard]] std::size_t Bytes() const {
    return rising_.size() * sizeof(Entry) + stragglers_.Bytes();
  }

 private:
  static constexpr std::size_t kMostSought = 4096;

  struct Entry {
    Guid guid = 0;
    NodeId node;
  };

  [[nodiscard]] std::span<const Entry> Newest() const {
    constexpr std::size_t kNewest = 4;
    return std::span(rising_).last(std::min(kNewest, rising_.size()));
  }

  [[nodiscard]] std::size_t SlotOf(Guid guid) const {
    return guid * kGoldenRatio >> 40 & (sought_.size() - 1);
  }

  [[gnu::noinline]] NodeId Search(Guid guid) {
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
    sought_[SlotOf(guid)] = {guid, *node};
    return *node;
  }

  std::vector<Entry> sought_ = std::vector<Entry>(16);
  Entry highest_;
  Guid first_new_guid_ = 0;
  LargeVector<Entry> rising_;
  GuidMap<NodeId> stragglers_;
  std::size_t finger_ = 0;
};

}  // namespace inferlap::timeline
