#include "import/executorch/clock.hpp"

#include <algorithm>
#include <cmath>

namespace inferlap::executorch {
namespace {

constexpr std::uint64_t kWrap = std::uint64_t{1} << 32;

}  // namespace

Clock::Clock(const Dump& dump, std::optional<double> ticks_per_second)
    : nanos_per_tick_(1e9L / ticks_per_second.value_or(1e9)) {
  for (const Block& block : dump.blocks) {
    for (const ProfileEvent& event : block.events) {
      if (!event.IsDelegates() && std::max(event.start, event.end) >= kWrap) has_32_bits_ = false;
    }
  }
}

std::optional<std::uint64_t> Clock::TicksBetween(std::uint64_t from, std::uint64_t to) const {
  if (to >= from) return to - from;
  return has_32_bits_ && from < kWrap ? std::optional(to + kWrap - from) : std::nullopt;
}

std::optional<Nanos> Clock::ToNanos(std::optional<std::uint64_t> ticks) const {
  const long double time = ticks ? static_cast<long double>(*ticks) * nanos_per_tick_ : -1;
  const bool fits = time >= 0 && time < static_cast<long double>(kMaxTime) / 2;
  return fits ? std::optional<Nanos>(std::llround(time)) : std::nullopt;
}

std::optional<Nanos> Clock::DurationOf(const ProfileEvent& event) const {
  return ToNanos(TicksBetween(event.start, event.end));
}

std::optional<Span> Clock::Next(const ProfileEvent& event) {
  const std::optional<std::uint64_t> ticks = TicksBetween(event.start, event.end);
  if (!ticks) return std::nullopt;
  // Events are stored as they end, so an end that goes back is a wrap.
  if (has_32_bits_ && (event.end < last_end_ || (wraps_ == 0 && event.end < event.start))) ++wraps_;
  last_end_ = event.end;
  const std::uint64_t end = event.end + wraps_ * kWrap;
  const std::optional<Nanos> from = ToNanos(end - *ticks);
  const std::optional<Nanos> to = ToNanos(end);
  return from && to ? std::optional(Span{*from, *to - *from}) : std::nullopt;
}

std::optional<Span> Clock::Within(const ProfileEvent& event, const ProfileEvent& call,
                                  Span call_span) const {
  const std::optional<Nanos> delay = ToNanos(TicksBetween(call.start, event.start));
  const std::optional<Nanos> duration = DurationOf(event);
  if (!delay || !duration || *delay > call_span.duration) return std::nullopt;
  return Span{call_span.start + *delay, std::min(*duration, call_span.duration - *delay)};
}

}  // namespace inferlap::executorch
