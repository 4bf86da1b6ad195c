// What ran in each inference of a report, in order, on a clock that never goes back.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "import/armnn/report/inference_events.hpp"
#include "import/armnn/report/timings.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap::report {

// The sum, held to the range of a report's values so that further sums cannot overflow.
Nanos AddTimes(Nanos a, Nanos b);

// Gives `rows[position]`, and prefetches a later row. Each inference reads one row of every step,
// and a processor does not follow so many lists by itself.
template <typename Rows>
auto& RowWithPrefetch(Rows& rows, std::size_t position) {
  __builtin_prefetch(&rows[std::min(position + 8, rows.size() - 1)]);
  return rows[position];
}

// Something that inferences do.
struct Step {
  enum class Kind : std::uint8_t {
    kOverhead,
    kWorkload,
    kSynchronisation,  // Inside the workload before it.
  };
  const ReportEvent* event = nullptr;
  Kind kind = Kind::kOverhead;
  Timings timings;
};

class Schedule {
 public:
  struct Entry {
    std::uint32_t step;
    std::uint32_t sample;
  };

  // If the report's own starts cannot be used, they are laid end to end from `free_from` on.
  Schedule(const InferenceEvents& events, Nanos free_from, Model& model);

  [[nodiscard]] const std::vector<Step>& Steps() const { return steps_; }
  // Every inference has a start.
  [[nodiscard]] const std::vector<Span>& Inferences() const { return inferences_; }
  [[nodiscard]] std::span<const Entry> EntriesOf(std::size_t inference) const {
    return {entries_.data() + firsts_[inference], firsts_[inference + 1] - firsts_[inference]};
  }
  [[nodiscard]] Span SpanOf(const Entry& entry) const {
    return RowWithPrefetch(steps_[entry.step].timings.samples, entry.sample).span;
  }
  [[nodiscard]] bool StartsArePlaced() const { return placed_; }
  // The median part of an inference that is in no step.
  [[nodiscard]] double ShareOutsideSteps() const;
  // The part of the median inference that is in gaps which every inference has before the same
  // step, and which are at least so long. Other work on the core leaves gaps that come and go.
  [[nodiscard]] double ShareInStandingGaps(Nanos least_gap) const;
  [[nodiscard]] Nanos End() const { return end_; }

 private:
  void ReadSteps(const InferenceEvents& events, const TimingReader& reader, Model& model);
  void GroupByInference();
  [[nodiscard]] Nanos TimeOfSteps(std::size_t inference) const;
  [[nodiscard]] std::vector<std::size_t> FewInferences() const;
  bool RestoreTurns();
  bool KeepStarts(bool wraps);
  void PlaceStarts(Nanos from);
  Span& MutableSpanOf(const Entry& entry) {
    return RowWithPrefetch(steps_[entry.step].timings.samples, entry.sample).span;
  }

  std::vector<Step> steps_;
  std::vector<Span> inferences_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> firsts_;  // Of each inference's entries, and one past the last.
  bool placed_ = false;
  Nanos end_ = 0;
};

}  // namespace inferlap::report
