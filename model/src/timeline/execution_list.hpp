// The facts of a stream's executions, kept so that they can be given back in the order of their
// GUIDs without ever being in memory twice.
#pragma once

#include <algorithm>
#include <vector>

#include "large_vector.hpp"
#include "timeline/facts.hpp"

namespace inferlap::timeline {

class ExecutionList {
 public:
  // One execution may be added in several parts.
  void Add(const Facts& facts) {
    ++size_;
    if (!blocks_.empty() && facts.guid < blocks_.back().back().guid) {
      stragglers_.push_back(facts);
      return;
    }
    if (blocks_.empty() || blocks_.back().size() == kBlockRows) {
      // The first block grows by itself, so that a small stream stays small.
      const std::size_t rows = blocks_.empty() ? 0 : kBlockRows;
      blocks_.emplace_back().reserve(rows);
    }
    blocks_.back().push_back(facts);
  }

  [[nodiscard]] std::size_t Size() const { return size_; }

  // Contains and Drain need this after any Add.
  void Sort() { std::sort(stragglers_.begin(), stragglers_.end(), ByGuid); }

  [[nodiscard]] bool Contains(Guid guid) const {
    const auto block = std::partition_point(blocks_.begin(), blocks_.end(),
                                            [&](const Block& b) { return b.back().guid < guid; });
    const Facts sought{guid};
    return std::binary_search(stragglers_.begin(), stragglers_.end(), sought, ByGuid) ||
           (block != blocks_.end() &&
            std::binary_search(block->begin(), block->end(), sought, ByGuid));
  }

  template <typename Visit>
  void ForEachPart(Visit visit) const {
    for (const Block& block : blocks_) std::for_each(block.begin(), block.end(), visit);
    std::for_each(stragglers_.begin(), stragglers_.end(), visit);
  }

  // Visits every part by GUID, and frees the memory as it goes.
  template <typename Visit>
  void Drain(Visit visit) {
    auto straggler = stragglers_.begin();
    for (Block& block : blocks_) {
      for (const Facts& facts : block) {
        while (straggler != stragglers_.end() && straggler->guid < facts.guid) visit(*straggler++);
        visit(facts);
      }
      block = Block();
    }
    *this = {};
  }

 private:
  using Block = LargeVector<Facts>;
  static constexpr std::size_t kBlockRows = 3 * kHugePageBytes / sizeof(Facts);

  static bool ByGuid(const Facts& a, const Facts& b) { return a.guid < b.guid; }

  std::vector<Block> blocks_;  // Those that came in order, as nearly all do from one thread.
  Block stragglers_;           // Each is below the last of `blocks_`.
  std::size_t size_ = 0;
};

}  // namespace inferlap::timeline
