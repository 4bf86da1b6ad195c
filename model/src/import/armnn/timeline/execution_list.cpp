#include "import/armnn/timeline/execution_list.hpp"

#include <new>

#include "support/sorting.hpp"

namespace inferlap::timeline {
namespace {

constexpr std::size_t kRowsPerStep = 4 * kHugePageBytes / sizeof(Execution);
constexpr std::size_t kSmallRows = kRowsPerStep / 8;

}  // namespace

// Gallops, because the answer is usually small.
std::size_t ExecutionList::CountBelow(std::span<const Execution> rows, Guid guid) {
  std::size_t end = 1;
  while (end < rows.size() && rows[end - 1].id < guid) end *= 2;
  const std::span near = rows.first(std::min(end, rows.size()));
  return std::partition_point(near.begin(), near.end(),
                              [&](const Execution& row) { return row.id < guid; }) -
         near.begin();
}

[[gnu::noinline]] void ExecutionList::MakeRoom(std::size_t count) {
  if (table_.size() + count <= table_.capacity()) return;
  if (preparing_.valid()) preparing_.get();
  Table<Execution> larger;
  const std::size_t least = std::max(table_.size() + count, 2 * table_.capacity());
  try {
    // Room that is never touched costs nothing, but the system may still refuse so much.
    if (least > kSmallRows) larger.reserve(std::min(std::max(least, expected_), larger.max_size()));
  } catch (const std::bad_alloc&) {
    expected_ = 0;
  }
  larger.reserve(least);
  Advise(std::span(larger.data(), larger.capacity()), Advice::kHugePages);
  // Giving back each step as it is copied keeps the table from being in memory twice.
  for (std::span rest(table_); !rest.empty();) {
    const std::span step = rest.first(std::min(rest.size(), kRowsPerStep));
    larger.insert(larger.end(), step.begin(), step.end());
    Advise(std::span(table_).first(larger.size()), Advice::kDiscard);
    rest = rest.subspan(step.size());
  }
  table_.swap(larger);
}

// Has the kernel clear the pages of the next step on another core, while this one fills the last.
[[gnu::noinline]] void ExecutionList::Prepare() {
  MakeRoom(1);
  prepared_ = std::min(table_.capacity(), table_.size() + kRowsPerStep);
  if (table_.size() < kSmallRows) {
    prepared_ = std::min(prepared_, kSmallRows);
    return;
  }
  const std::size_t ahead = std::min(table_.capacity() - table_.size(), 2 * kRowsPerStep);
  preparing_ = std::async(
      std::launch::async | std::launch::deferred,
      [next = std::span(&table_.back() + 1, ahead)] { Advise(next, Advice::kPopulate); });
}

void ExecutionList::Sort() {
  SortIfNeeded(parts_, [](const Facts& a, const Facts& b) { return a.guid < b.guid; });
}

bool ExecutionList::Contains(Guid guid) const {
  const std::span rows = Rows();
  const auto row = std::partition_point(rows.begin(), rows.end(),
                                        [&](const Execution& e) { return e.id < guid; });
  const auto part = std::partition_point(parts_.begin(), parts_.end(),
                                         [&](const Facts& facts) { return facts.guid < guid; });
  return (row != rows.end() && row->id == guid) || (part != parts_.end() && part->guid == guid);
}

}  // namespace inferlap::timeline
