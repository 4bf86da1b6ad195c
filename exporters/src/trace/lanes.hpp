// Gives out tracks so that no two spans on one of them overlap.
#pragma once

#include <functional>
#include <queue>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "trace/trace.hpp"

namespace inferlap::trace {

inline constexpr Nanos kForever = std::numeric_limits<Nanos>::max();

inline Nanos EndOf(const Span& span) { return span.Finished() ? span.End() : kForever; }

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

  std::uint32_t Place(const Span& span) {
    if (main_end_ > span.start) return PlaceAside(span);
    if (main_end_ == kNoTime) {
      if (main_.tid == 0) main_.tid = numbers_.Fresh();
      sink_.OnTrack(main_);
    }
    main_end_ = EndOf(span);
    return main_.tid;
  }

  std::uint32_t PlaceAside(const Span& span) {
    std::uint32_t tid = 0;
    if (!aside_.empty() && aside_.top().first <= span.start) {
      tid = aside_.top().second;
      aside_.pop();
    } else {
      tid = numbers_.Fresh();
      sink_.OnTrack({main_.pid, tid, main_.name + ", lane " + std::to_string(aside_.size() + 2)});
    }
    aside_.emplace(EndOf(span), tid);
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

}  // namespace inferlap::trace
