// The facts of a stream's executions, which are nearly all of a long capture.
//
// One that is whole and comes in order goes straight into the model's table, with the ids of its
// nodes standing in for those of its inference and workload. Touching fresh memory costs more than
// decoding does, so those rows are later finished where they are.
#pragma once

#include <algorithm>
#include <future>
#include <span>

#include "import/armnn/timeline/facts.hpp"
#include "support/halves.hpp"
#include "support/large_vector.hpp"

namespace inferlap::timeline {

class ExecutionList {
 public:
  explicit ExecutionList(Table<Execution>& table) : table_(table), first_(table.size()) {}

  // One execution may be added in several parts.
  void Add(const Facts& facts) {
    const bool whole = facts.start != kNoTime && facts.end >= facts.start;
    if (!whole || (size_ > 0 && facts.guid <= table_.back().id)) return AddPart(facts);
    if (table_.size() >= prepared_) [[unlikely]] {
      Prepare();
    }
    if (size_ == 0 || !origins_.back().Fits(facts)) [[unlikely]] {
      origins_.push_back({size_, facts.packet, facts.start_event, facts.end_event});
    }
    ++size_;
    table_.push_back({facts.guid,
                      {facts.start, facts.end - facts.start},
                      WorkloadId(facts.subject.index),
                      LayerId(),
                      InferenceId(facts.owner.index),
                      facts.thread});
  }
  void AddPart(const Facts& facts) { parts_.push_back(facts); }

  // Says how many there can be at most, which spares a large table from moving as it grows.
  void Expect(std::size_t count) { expected_ = count; }

  // The functions below need this after any Add.
  void Sort();

  [[nodiscard]] bool Contains(Guid guid) const;
  [[nodiscard]] std::size_t Bytes() const {
    return parts_.size() * sizeof(Facts) + origins_.size() * sizeof(Origin);
  }

  template <typename Visit>
  void ForEachPart(Visit visit) const {
    ForEachRow([&](const Execution& row, const Origin& origin) { visit(FactsOf(row, origin)); });
    std::for_each(parts_.begin(), parts_.end(), visit);
  }

  // Offers `finish(half, rows)` every stretch of rows that have no further parts, from two threads.
  // It shows that it has finished a row by giving it a layer.
  template <typename Finisher>
  void FinishWholeRows(Finisher finish) {
    InHalves(size_, [&](std::size_t half) {
      std::span rest = HalfOf(Rows(), half);
      for (const Facts& part : parts_) {
        const std::size_t whole = CountBelow(rest, part.guid);
        if (whole > 0) finish(half, rest.first(whole));
        rest = rest.subspan(whole);
        if (rest.empty()) return;
        if (rest.front().id == part.guid) rest = rest.subspan(1);
      }
      finish(half, rest);
    });
  }

  // Merges the parts of each other execution, and has `fill(facts, row)` make its row of the table.
  template <typename Fill>
  void FinishTheRest(std::size_t finished, Fill fill) {
    auto part = parts_.begin();
    const auto merged = [&](Facts facts) {
      for (; part != parts_.end() && part->guid == facts.guid; ++part) facts.Merge(*part);
      return facts;
    };
    const auto add_parts_while = [&](auto test) {
      while (part != parts_.end() && test(part->guid)) fill(merged(*part), table_.emplace_back());
    };
    MakeRoom(parts_.size());
    if (finished < size_) {
      ForEachRow([&](Execution& row, const Origin& origin) {
        if (row.layer) return;
        add_parts_while([&](Guid guid) { return guid < row.id; });
        fill(merged(FactsOf(row, origin)), row);
      });
    }
    add_parts_while([](Guid /*guid*/) { return true; });
    parts_.clear();
    origins_.clear();
  }

  // The position of the stream's first row in the table.
  [[nodiscard]] std::size_t First() const { return first_; }

 private:
  // What rows have no room for. It holds until the next one's first row.
  struct Origin {
    std::uint32_t first_row;
    std::uint32_t packet;
    std::uint16_t start_event;
    std::uint16_t end_event;

    [[nodiscard]] bool Fits(const Facts& facts) const {
      return packet == facts.packet && start_event == facts.start_event &&
             end_event == facts.end_event;
    }
  };

  static Facts FactsOf(const Execution& row, const Origin& origin) {
    return {row.id,
            row.span.start,
            row.span.End(),
            NodeId(row.inference.index),
            NodeId(row.workload.index),
            row.thread,
            origin.packet,
            origin.start_event,
            origin.end_event};
  }

  // Those that Add made, which are by GUID.
  [[nodiscard]] std::span<Execution> Rows() const {
    return std::span(table_).subspan(first_, size_);
  }

  template <typename Visit>
  void ForEachRow(Visit visit) const {
    std::size_t origin = 0;
    for (std::uint32_t i = 0; i < size_; ++i) {
      if (origin + 1 < origins_.size() && origins_[origin + 1].first_row == i) ++origin;
      visit(table_[first_ + i], origins_[origin]);
    }
  }

  static std::size_t CountBelow(std::span<const Execution> rows, Guid guid);
  void MakeRoom(std::size_t count);
  void Prepare();

  Table<Execution>& table_;
  std::size_t first_;
  std::uint32_t size_ = 0;
  std::size_t expected_ = 0;
  LargeVector<Origin> origins_;
  LargeVector<Facts> parts_;
  std::size_t prepared_ = 0;  // The size of the table at which Prepare is due.
  std::future<void> preparing_;
};

}  // namespace inferlap::timeline
