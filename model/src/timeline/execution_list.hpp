// The facts of a stream's executions, which are nearly all of a long capture.
//
// One that is whole and comes in order goes straight into the model's table, with the ids of its
// nodes standing in for those of its inference and workload. Touching fresh memory costs more than
// decoding does, so those rows are later finished where they are.
#pragma once

#include <algorithm>
#include <future>
#include <span>

#include "large_vector.hpp"
#include "timeline/facts.hpp"

namespace inferlap::timeline {

class ExecutionList {
 public:
  explicit ExecutionList(Table<Execution>& table) : table_(table), first_(table.size()) {}

  // One execution may be added in several parts.
  void Add(const Facts& facts) {
    const bool whole = facts.start != kNoTime && facts.end >= facts.start;
    if (!whole || (!origins_.empty() && facts.guid <= table_.back().id)) return AddPart(facts);
    if (table_.size() >= prepared_) [[unlikely]] {
      Prepare();
    }
    table_.push_back({facts.guid,
                      {facts.start, facts.end - facts.start},
                      WorkloadId(facts.subject.index),
                      LayerId(),
                      InferenceId(facts.owner.index),
                      facts.thread});
    origins_.push_back({facts.packet, facts.start_event, facts.end_event});
  }
  void AddPart(const Facts& facts) { parts_.push_back(facts); }

  // Says how many there may be, which spares the table from moving as it grows.
  void Expect(std::size_t count);

  // The functions below need this after any Add.
  void Sort();

  [[nodiscard]] bool Contains(Guid guid) const;
  [[nodiscard]] std::size_t Bytes() const {
    return parts_.size() * sizeof(Facts) + origins_.size() * sizeof(Origin);
  }

  template <typename Visit>
  void ForEachPart(Visit visit) const {
    for (std::size_t i = 0; i < origins_.size(); ++i) visit(FactsOfRow(i));
    std::for_each(parts_.begin(), parts_.end(), visit);
  }

  // Merges the parts of each execution, and has `fill(facts, row)` make its row of the table.
  template <typename Fill>
  void Finish(Fill fill) {
    auto part = parts_.cbegin();
    const auto merged = [&](Facts facts) {
      for (; part != parts_.end() && part->guid == facts.guid; ++part) facts.Merge(*part);
      return facts;
    };
    const auto add_parts_while = [&](auto test) {
      while (part != parts_.end() && test(part->guid)) fill(merged(*part), table_.emplace_back());
    };
    MakeRoom(parts_.size());
    for (std::size_t i = 0; i < origins_.size(); ++i) {
      Execution& row = table_[first_ + i];
      add_parts_while([&](Guid guid) { return guid < row.id; });
      fill(merged(FactsOfRow(i)), row);
    }
    add_parts_while([](Guid /*guid*/) { return true; });
    LargeVector<Facts>().swap(parts_);
    LargeVector<Origin>().swap(origins_);
  }

  // The position of the stream's first row in the table.
  [[nodiscard]] std::size_t First() const { return first_; }

 private:
  // What a row has no room for.
  struct Origin {
    std::uint32_t packet;
    std::uint16_t start_event;
    std::uint16_t end_event;
  };

  [[nodiscard]] Facts FactsOfRow(std::size_t i) const {
    const Execution& row = table_[first_ + i];
    const Origin& origin = origins_[i];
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

  void MakeRoom(std::size_t count);
  void Prepare();

  Table<Execution>& table_;
  std::size_t first_;
  LargeVector<Origin> origins_;  // One for each of our rows.
  LargeVector<Facts> parts_;
  std::size_t prepared_ = 0;  // The size of the table at which Prepare is due.
  std::future<void> preparing_;
};

}  // namespace inferlap::timeline
