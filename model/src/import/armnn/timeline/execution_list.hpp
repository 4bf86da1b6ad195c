// The facts of a stream's executions, which are nearly all of a long capture.
//
// One that is whole and comes in order goes straight into the model's table, and its owners wait
// beside it until they have rows of their own. So the largest table is never copied.
#pragma once

#include <algorithm>
#include <span>

#include "import/armnn/timeline/facts.hpp"
#include "support/halves.hpp"
#include "support/large_vector.hpp"
#include "support/row_appender.hpp"
#include "support/sorting.hpp"

namespace inferlap::timeline {

// Neighbouring executions of one inference, each of which came whole. Their rows lack only their
// owners, which are still nodes.
struct WholeExecutions {
  std::span<Execution> rows;
  std::span<const NodeId> workloads;  // One for each row.
  NodeId inference;
  std::uint32_t packet = 0;
  bool settled = false;  // `Settle` found nothing left to do for any of the rows.
  bool follows = false;  // The first row starts no earlier than the row before it.
};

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
    return std::ranges::binary_search(Rows(), guid, {}, &Execution::id) ||
           std::ranges::binary_search(parts_, guid, {}, &Facts::guid);
  }

  template <typename Visit>
  void ForEachPart(Visit visit) const {
    for (const Stretch& stretch : stretches_) {
      for (std::size_t i = stretch.first_row; i < EndOf(stretch); ++i) visit(FactsOf(stretch, i));
    }
    std::for_each(parts_.begin(), parts_.end(), visit);
  }

  // Offers the executions that came whole to `settle(whole)`, on two threads. It may write only the
  // owners of those rows, and says whether it completed them all.
  template <typename SettleRows>
  void Settle(SettleRows settle) {
    InHalves(subjects_.size(), [&](std::size_t half) {
      for (Stretch& stretch : HalfOf(std::span(stretches_), half)) {
        stretch.settled = settle(WholeOf(stretch, stretch.first_row, EndOf(stretch)));
        const std::size_t first = stretch.first_row;
        stretch.follows = first > 0 && Rows()[first - 1].span.start <= Rows()[first].span.start;
      }
    });
  }

  // Has the rows completed in their order. Executions that came whole go to `attach(whole)`. The
  // parts of any other are merged, and go to `fill(row, facts)`.
  template <typename Attach, typename Fill>
  void Finish(Attach attach, Fill fill) {
    const Facts* part = parts_.begin();
    const auto merged = [&](Facts facts) {
      for (; part != parts_.end() && part->guid == facts.guid; ++part) facts.Merge(*part);
      return facts;
    };
    // Those that have no row yet take the place of the parts that have been merged.
    Facts* rowless = parts_.begin();
    const std::span rows = Rows();
    for (const Stretch& stretch : stretches_) {
      for (std::size_t at = stretch.first_row, end = EndOf(stretch); at < end;) {
        std::span whole = rows.subspan(at, end - at);
        if (part != parts_.end()) whole = RowsBefore(part->guid, whole);
        if (!whole.empty()) {
          attach(WholeOf(stretch, at, at + whole.size()));
          at += whole.size();
        } else if (rows[at].id == part->guid) {
          fill(rows[at], merged(FactsOf(stretch, at)));
          ++at;
        } else {
          *rowless++ = merged(*part);
        }
      }
    }
    while (part != parts_.end()) *rowless++ = merged(*part);
    for (const Facts& facts : std::span(parts_.begin(), rowless)) fill(appender_.Add({}), facts);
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
    bool settled = false;
    bool follows = false;

    [[nodiscard]] bool Fits(const Facts& facts) const {
      return owner == facts.owner && packet == facts.packet && start_event == facts.start_event &&
             end_event == facts.end_event;
    }
  };

  // The rows that Add made, which are in the order of their GUIDs.
  [[nodiscard]] std::span<Execution> Rows() const {
    return std::span(table_).subspan(first_, subjects_.size());
  }

  [[nodiscard]] WholeExecutions WholeOf(const Stretch& stretch, std::size_t from,
                                        std::size_t to) const {
    return {Rows().subspan(from, to - from),
            std::span(&subjects_[from], to - from),
            stretch.owner,
            stretch.packet,
            stretch.settled,
            stretch.follows};
  }

  static std::span<Execution> RowsBefore(Guid guid, std::span<Execution> rows) {
    return {rows.begin(), std::ranges::lower_bound(rows, guid, {}, &Execution::id)};
  }

  [[nodiscard]] std::size_t EndOf(const Stretch& stretch) const {
    return &stretch == &stretches_.back() ? subjects_.size() : (&stretch)[1].first_row;
  }

  [[nodiscard]] Facts FactsOf(const Stretch& stretch, std::size_t position) const {
    const Execution& row = Rows()[position];
    return {row.id,     row.span.start, row.span.End(),      stretch.owner,    subjects_[position],
            row.thread, stretch.packet, stretch.start_event, stretch.end_event};
  }

  Table<Execution>& table_;
  RowAppender<Execution> appender_;
  std::size_t first_;
  LargeVector<NodeId> subjects_;  // One for each row.
  LargeVector<Stretch> stretches_;
  LargeVector<Facts> parts_;
};

}  // namespace inferlap::timeline
