// Works out from their times which slices of a trace lie inside which, and in which inference.
#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "inferlap/decoder/limits.hpp"
#include "inferlap/model/model.hpp"
#include "support/large_vector.hpp"
#include "support/sorting.hpp"

namespace inferlap::chrome {

// One event with a duration, kept until the whole trace is read, since events come in any order.
struct Slice {
  Span span;
  ThreadId thread;
  std::uint32_t order = 0;  // Its position in the file.
  std::uint32_t what = 0;   // Each importer gives these two its own meaning.
  std::uint32_t detail = 0;
};

inline Nanos EndOf(const Span& span) { return span.Finished() ? span.End() : kMaxTime; }

// Whether a slice of no length lies inside a longer one that starts with it.
enum class Instants : std::uint8_t { kInside, kBefore };

// Sorts slices by start, and puts each before those inside it. One whose `order` is 0 holds all
// that start with it.
inline void SortSlices(LargeVector<Slice>& slices, Instants instants = Instants::kInside) {
  const auto rank = [&](const Slice& slice) {
    if (slice.order == 0) return 0;
    return instants == Instants::kBefore && slice.span.duration == 0 ? 1 : 2;
  };
  SortIfNeeded(slices, [&](const Slice& a, const Slice& b) {
    if (a.span.start != b.span.start) return a.span.start < b.span.start;
    return std::tuple(rank(a), EndOf(b.span), a.order) <
           std::tuple(rank(b), EndOf(a.span), b.order);
  });
}

// The slices that are open on each thread. They must be entered in the order of SortSlices.
template <typename Facts>
class Nesting {
 public:
  // Returns the facts of the innermost slice that this one starts in, or null. Ends are not
  // compared, because rounding can make a slice end after the one that it is inside.
  Facts* Around(const Slice& slice) {
    if (slice.thread.index >= open_.size()) open_.resize(slice.thread.index + 1);
    auto& open = open_[slice.thread.index];
    while (!open.empty() && open.back().first <= slice.span.start) open.pop_back();
    return open.empty() ? nullptr : &open.back().second;
  }

  // Like Around, but it skips slices that end clearly before this one does, because they only
  // overlap it. The outermost slice is never skipped.
  Facts* Holding(const Slice& slice) {
    constexpr Nanos kRounding = 1000;
    if (Around(slice) == nullptr) return nullptr;
    auto& open = open_[slice.thread.index];
    std::size_t depth = open.size() - 1;
    while (depth > 0 && slice.span.Finished() && slice.span.End() - kRounding > open[depth].first)
      --depth;
    return &open[depth].second;
  }

  // Call it after Around or Holding.
  void Enter(const Slice& slice, Facts facts) {
    open_[slice.thread.index].emplace_back(EndOf(slice.span), std::move(facts));
  }
  [[nodiscard]] std::size_t Depth(const Slice& slice) const {
    return open_[slice.thread.index].size();
  }

 private:
  std::vector<std::vector<std::pair<Nanos, Facts>>> open_;
};

// Throws LimitError if a layer would lie inside too many others.
void CheckNestingLimit(std::size_t depth, const Limits& limits);

// Finds the execution that launched run `number` of a kernel's `runs`. The executions must be
// sorted by start. If each launched the kernel equally often, the order decides, whatever the
// clocks say. Otherwise it is the last execution to start before `start`, which may be kNoTime.
ExecutionId LauncherOf(const Model& model, std::span<const ExecutionId> executions,
                       std::size_t number, std::size_t runs, Nanos start);

// Work on a thread that runs inferences belongs to that thread's. Work on any other thread, such
// as a pool's, belongs to the one inference that is running.
class InferenceFinder {
 public:
  struct Answer {
    InferenceId inference;
    bool is_ambiguous = false;  // Several were running.
  };

  // The model's inferences must be sorted by start, and must all have a thread.
  explicit InferenceFinder(const Model& model);

  // Slices must be asked for in the order of their starts.
  Answer Find(const Slice& slice);

  // For a thread that is known to call inferences, though none of them finished.
  void AddCaller(ThreadId thread) { callers_[thread.index] = true; }

  [[nodiscard]] bool RunsInferences(ThreadId thread) const { return callers_[thread.index]; }
  [[nodiscard]] std::size_t Started() const { return started_; }
  // The last to start on that thread before the slice last asked for.
  [[nodiscard]] InferenceId LatestOn(ThreadId thread) const { return latest_[thread]; }

 private:
  using Running = std::pair<Nanos, InferenceId>;  // An inference and its end.

  std::vector<Inference> inferences_;
  std::size_t started_ = 0;
  std::vector<bool> callers_;
  Table<InferenceId, Thread> latest_;
  std::priority_queue<Running, std::vector<Running>, std::greater<>> running_;
};

}  // namespace inferlap::chrome
