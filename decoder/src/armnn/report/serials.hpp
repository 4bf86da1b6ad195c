// Arm NN numbers a report's events in the order in which it prints them, as in "Execute_#4", and
// gives each measurement its event's number. Text that is lost or repeated between two places of
// the same depth leaves the brackets and the indentation sound, and shows only in these numbers.
// Other writers' numbers may mean nothing, so they count only while they follow that rule.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

#include "armnn/report/syntax.hpp"

namespace inferlap::report {

// 0 if the key has none.
inline std::uint64_t SerialOf(std::string_view key) {
  const std::size_t digits = WithoutSerial(key).size() + 2;
  std::uint64_t serial = 0;
  if (digits < key.size()) std::from_chars(&key[digits], key.data() + key.size(), serial);
  return serial;
}

struct EventSerial {
  enum class Order : std::uint8_t { kUnknown, kNext, kAfterGap, kGoesBack };
  std::uint64_t value = 0;
  Order order = Order::kUnknown;
  bool is_borne_out = false;  // By a measurement.

  // For the event that is printed after this one. Only a number that is borne out sets an order.
  [[nodiscard]] EventSerial Next(std::uint64_t next) const {
    if (!is_borne_out || next == 0) return {next};
    if (next <= value) return {next, Order::kGoesBack};
    return {next, next == value + 1 ? Order::kNext : Order::kAfterGap};
  }

  // Says whether a measurement with that number can be this event's.
  bool Admit(std::uint64_t serial) {
    if (serial == 0 || value == 0) return true;
    is_borne_out = is_borne_out || serial == value;
    const bool is_of_a_later_event = order == Order::kNext && serial > value;
    return serial == value || (!is_borne_out && !is_of_a_later_event);
  }
};

// Tells lost events from numbers that were never consecutive, or that a tool has reordered.
class SerialGaps {
 public:
  void Count(EventSerial::Order order, Place place) {
    if (order == EventSerial::Order::kNext) ++consecutive_;
    if (order == EventSerial::Order::kGoesBack) went_back_ = true;
    if (order == EventSerial::Order::kAfterGap && gaps_++ == 0) first_ = place;
  }

  // Of the first event after a loss.
  [[nodiscard]] std::optional<Place> Loss() const {
    constexpr std::uint64_t kConsecutivePerGap = 4;
    if (gaps_ == 0 || went_back_ || consecutive_ < kConsecutivePerGap * gaps_) return std::nullopt;
    return first_;
  }

 private:
  std::uint64_t consecutive_ = 0;
  std::uint64_t gaps_ = 0;
  bool went_back_ = false;
  Place first_;
};

}  // namespace inferlap::report
