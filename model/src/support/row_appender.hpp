// Appends rows to a vector that may reach hundreds of megabytes, where touching fresh memory costs
// more than making the rows does.
#pragma once

#include <algorithm>
#include <future>
#include <new>
#include <span>
#include <vector>

#include "support/pages.hpp"

namespace inferlap {

// Nothing else may add to the vector while this exists.
template <typename Row>
class RowAppender {
 public:
  explicit RowAppender(std::vector<Row>& rows) : rows_(rows) {}

  // Says how many there can be at most, which spares a large vector from moving as it grows.
  void Expect(std::size_t count) { expected_ = count; }

  Row& Add(const Row& row) {
    if (rows_.size() >= prepared_) [[unlikely]] {
      Prepare();
    }
    rows_.push_back(row);
    return rows_.back();
  }

 private:
  static constexpr std::size_t kRowsPerStep = 2 * kHugePageBytes / sizeof(Row);
  static constexpr std::size_t kSmallRows = kRowsPerStep / 4;

  // Has the kernel clear the pages of the next step on another core, while this one fills the last.
  [[gnu::noinline]] void Prepare() {
    if (rows_.size() == rows_.capacity()) Grow();
    prepared_ = std::min(rows_.capacity(), rows_.size() + kRowsPerStep);
    if (rows_.size() < kSmallRows) {
      prepared_ = std::min(prepared_, kSmallRows);
      return;
    }
    const std::size_t ahead = std::min(rows_.capacity() - rows_.size(), 2 * kRowsPerStep);
    preparing_ = PopulateInBackground(std::as_writable_bytes(std::span(&rows_.back() + 1, ahead)));
  }

  void Grow() {
    preparing_ = {};
    std::vector<Row> larger;
    const std::size_t least = std::max<std::size_t>(1, 2 * rows_.capacity());
    try {
      // Room that is never touched costs nothing, but the system may still refuse so much.
      if (least > kSmallRows)
        larger.reserve(std::min(std::max(least, expected_), larger.max_size()));
    } catch (const std::bad_alloc&) {
      expected_ = 0;
    }
    larger.reserve(least);
    Advise(std::span(larger.data(), larger.capacity()), Advice::kHugePages);
    // Giving back each step as it is copied keeps the rows from being in memory twice.
    for (std::span rest(rows_); !rest.empty();) {
      const std::span step = rest.first(std::min(rest.size(), kRowsPerStep));
      larger.insert(larger.end(), step.begin(), step.end());
      Advise(std::span(rows_).first(larger.size()), Advice::kDiscard);
      rest = rest.subspan(step.size());
    }
    rows_.swap(larger);
  }

  std::vector<Row>& rows_;
  std::size_t expected_ = 0;
  std::size_t prepared_ = 0;  // The size at which Prepare is due.
  std::future<void> preparing_;
};

}  // namespace inferlap
