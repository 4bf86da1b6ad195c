// The facts of a stream's executions, which are nearly all of a long capture.
//
// One that is whole and comes in order goes straight into the model's table, and its owners wait
// beside it until they have rows of their own. So the largest table is never copied.
#pragma once

#include <algorithm>
#include <span>

#include "import/armnn/timeline/facts.hpp"
#include "support/large_vector.hpp"
#include "support/row_appender.hpp"
#include "support/sorting.hpp"

namespace inferlap::timeline {

class ExecutionList {
 public:
  explicit ExecutionList(Table<Execution>& table)
      : table_(table), appender_(table), first_(table.size()) {}

  // One execution may be added in several parts.
  void Add(const Facts& facts) {
    const bool whole = facts.start != kNoTime && facts.end >= facts.start;
    if (!whole || (!subjects_.empty() && facts.guid <= table_.back().id)) return AddPart(facts);
    if (stretches_.empty() || !stretches_.back().Fits(facts)) {
      stretches_.push_back({static_cast<std::uint32_t>(subjects_.size()), facts.owner, facts.packet,
                            facts.start_event, facts.end_event});
    }
    subjects_.push_back(facts.subject);
    appender_.Add(
        {.id = facts.guid, .span = {facts.start, facts.end - facts.start}, .thread = facts.thread});
  }
  void AddPart(const Facts& facts) { parts_.push_back(facts); }

  // Says how many there can be at most.
  void Expect(std::size_t count) { appender_.Expect(count); }

  // The functions below need this after any Add.
  void Sort() {
    SortIfNeeded(parts_, [](const Facts& a, const Facts& b) { return a.guid < b.guid; });
  }

  [[nodiscard]] bool Contains(Guid guid) const {
    const std::span rows = std::span(table_).subspan(first_, subjects_.size());
    const auto row = std::partition_point(rows.begin(), rows.end(),
                                          [&](const Execution& e) { return e.id < guid; });
    const auto* const part = std::partition_point(
        parts_.begin(), parts_.end(), [&](const Facts& facts) { return facts.guid < guid; });
    return (row != rows.end() && row->id == guid) || (part != parts_.end() && part->guid == guid);
  }

  template <typename Visit>
  void ForEachPart(Visit visit) const {
    ForEachRow([&](const Facts& facts, const Execution& /*row*/) { visit(facts); });
    std::for_each(parts_.begin(), parts_.end(), visit);
  }

  // Merges the parts of each execution, and has `fill(facts, row)` complete the rows in their
  // order.
  template <typename Fill>
  void Finish(Fill fill) {
    const Facts* part = parts_.begin();
    const auto merged = [&](Facts facts) {
      for (; part != parts_.end() && part->guid == facts.guid; ++part) facts.Merge(*part);
      return facts;
    };
    // Those that have no row yet take the place of the parts that have been merged.
    Facts* rowless = parts_.begin();
    ForEachRow([&](const Facts& facts, Execution& row) {
      while (part != parts_.end() && part->guid < facts.guid) *rowless++ = merged(*part);
      fill(merged(facts), row);
    });
    while (part != parts_.end()) *rowless++ = merged(*part);
    for (const Facts& facts : std::span(parts_.begin(), rowless)) fill(facts, appender_.Add({}));
    parts_.clear();
    stretches_.clear();
    subjects_.clear();
  }

  // The position of the stream's first row in the table.
  [[nodiscard]] std::size_t First() const { return first_; }
  [[nodiscard]] std::size_t Bytes() const {
    return parts_.size() * sizeof(Facts) + stretches_.size() * sizeof(Stretch) +
           subjects_.size() * sizeof(NodeId);
  }

 private:
  // What the rows from `first_row` up to the next stretch's have in common.
  struct Stretch {
    std::uint32_t first_row;
    NodeId owner;
    std::uint32_t packet;
    std::uint16_t start_event;
    std::uint16_t end_event;

    [[nodiscard]] bool Fits(const Facts& facts) const {
      return owner == facts.owner && packet == facts.packet && start_event == facts.start_event &&
             end_event == facts.end_event;
    }
  };

  // Visits those that Add made, which are by GUID.
  template <typename Visit>
  void ForEachRow(Visit visit) const {
    for (std::size_t at = 0; at < stretches_.size(); ++at) {
      const Stretch stretch = stretches_[at];
      const std::size_t end =
          at + 1 < stretches_.size() ? stretches_[at + 1].first_row : subjects_.size();
      for (std::size_t i = stretch.first_row; i < end; ++i) {
        Execution& row = table_[first_ + i];
        visit(Facts{row.id, row.span.start, row.span.End(), stretch.owner, subjects_[i], row.thread,
                    stretch.packet, stretch.start_event, stretch.end_event},
              row);
      }
    }
  }

  Table<Execution>& table_;
  RowAppender<Execution> appender_;
  std::size_t first_;
  LargeVector<NodeId> subjects_;  // One for each row.
  LargeVector<Stretch> stretches_;
  LargeVector<Facts> parts_;
};

}  // namespace inferlap::timeline
