// Gives out tracks so that spans on one of them either nest or do not overlap.
#pragma once

#include <array>
#include <functional>
#include <queue>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "trace/trace.hpp"

namespace inferlap::trace {

inline constexpr Nanos kForever = std::numeric_limits<Nanos>::max();

// The time for which a span takes up its track.
struct Extent {
  Nanos start = 0;
  Nanos end = 0;
};

// Numbers for processes and threads: the real id where a viewer can take it, else a free one.
class Numbers {
 public:
  // Call this for all real ids before any Fresh.
  std::optional<std::uint32_t> Claim(std::optional<std::uint64_t> id) {
    if (!id || *id == 0 || *id > std::numeric_limits<std::int32_t>::max()) return std::nullopt;
    const auto number = static_cast<std::uint32_t>(*id);
    return claimed_.insert(number).second ? std::optional(number) : std::nullopt;
  }

  std::uint32_t Fresh() {
    while (claimed_.contains(++last_)) {
    }
    return last_;
  }

 private:
  std::set<std::uint32_t> claimed_;
  std::uint32_t last_ = 0;
};

// The tracks of one thread, or of one kind of entity. Each is declared when it is first needed.
class Lanes {
 public:
  Lanes(Sink& sink, Numbers& numbers, Track main)
      : sink_(sink), numbers_(numbers), main_(std::move(main)) {}

  std::uint32_t Place(const Extent& span) {
    if (main_end_ > span.start) return PlaceAside(span);
    if (main_end_ == kNoTime) {
      if (main_.tid == 0) main_.tid = numbers_.Fresh();
      sink_.OnTrack(main_);
    }
    main_end_ = span.end;
    return main_.tid;
  }

  std::uint32_t PlaceAside(const Extent& span) {
    std::uint32_t tid = 0;
    if (!aside_.empty() && aside_.top().first <= span.start) {
      tid = aside_.top().second;
      aside_.pop();
    } else {
      Track track = main_;
      track.tid = tid = numbers_.Fresh();
      track.lane = static_cast<std::uint32_t>(aside_.size() + 1);
      sink_.OnTrack(track);
    }
    aside_.emplace(span.end, tid);
    return tid;
  }

 private:
  using Lane = std::pair<Nanos, std::uint32_t>;  // When it is free again, and its tid.

  Sink& sink_;
  Numbers& numbers_;
  Track main_;
  Nanos main_end_ = kNoTime;
  std::priority_queue<Lane, std::vector<Lane>, std::greater<>> aside_;
};

// One outermost slice, and the slices that are open inside it.
class Nest {
 public:
  void Begin(ThreadId thread, std::uint32_t tid, Role role, const Extent& span) {
    Close();
    thread_ = thread;
    tid_ = tid;
    Push(role, span);
  }

  void Close() {
    open_.clear();
    depths_ = {};
  }

  // Takes the span in if it lies wholly inside what is open, and returns its Slice::depth.
  std::optional<std::uint32_t> Admit(ThreadId thread, Role role, const Extent& span) {
    if (open_.empty() || thread != thread_ || span.start < latest_start_) return std::nullopt;
    // What takes no time, at the very end of an inference, is still inside it.
    while (open_.back().end <= span.start && open_.back().role != Role::kInference) {
      --DepthOf(open_.back().role);
      open_.pop_back();
      if (open_.empty()) return std::nullopt;
    }
    return span.end <= open_.back().end ? std::optional(Push(role, span)) : std::nullopt;
  }

  [[nodiscard]] std::uint32_t Tid() const { return tid_; }

 private:
  struct Open {
    Nanos end = 0;
    Role role = Role::kInference;
  };

  std::uint32_t& DepthOf(Role role) { return depths_[static_cast<std::size_t>(role)]; }

  std::uint32_t Push(Role role, const Extent& span) {
    open_.push_back({span.end, role});
    latest_start_ = span.start;
    return DepthOf(role)++;
  }

  ThreadId thread_;
  std::uint32_t tid_ = 0;
  std::vector<Open> open_;
  std::array<std::uint32_t, kCategories.size()> depths_{};
  Nanos latest_start_ = 0;
};

}  // namespace inferlap::trace
