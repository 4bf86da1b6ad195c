// Turns a dump's ticks into nanoseconds.
#pragma once

#include <cstdint>
#include <optional>

#include "inferlap/decoder/executorch/etdump.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap::executorch {

// A microcontroller's counter may have 32 bits, and then wraps every few seconds.
class Clock {
 public:
  Clock(const Dump& dump, std::optional<double> ticks_per_second);

  // Takes the runtime's own events, in the order of the file. Returns nothing for impossible times.
  std::optional<Span> Next(const ProfileEvent& event);
  // For a delegate's event. Returns nothing unless it starts within the call.
  [[nodiscard]] std::optional<Span> Within(const ProfileEvent& event, const ProfileEvent& call,
                                           Span call_span) const;
  [[nodiscard]] std::optional<Nanos> DurationOf(const ProfileEvent& event) const;

  [[nodiscard]] bool HasWrapped() const { return wraps_ > 0; }

 private:
  [[nodiscard]] std::optional<std::uint64_t> TicksBetween(std::uint64_t from,
                                                          std::uint64_t to) const;
  [[nodiscard]] std::optional<Nanos> ToNanos(std::optional<std::uint64_t> ticks) const;

  long double nanos_per_tick_;
  bool has_32_bits_ = true;
  std::uint64_t last_end_ = 0;
  std::uint64_t wraps_ = 0;
};

}  // namespace inferlap::executorch
