// Arm NN numbers a report's events from 1 in the order in which it prints them, as in "Execute_#4",
// and gives each measurement its event's number. Whole events that are lost or repeated leave the
// brackets and the indentation sound, and show only in these numbers.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "inferlap/decoder/report.hpp"
#include "report/text.hpp"

namespace inferlap::report {

class Serials {
 public:
  enum class Verdict : std::uint8_t { kFits, kAfterGap, kOutOfPlace };

  // Of a line that opens an object; 0 if it has none.
  static std::uint64_t Of(std::string_view line) {
    const std::string_view key = line.substr(0, line.rfind('"'));
    const std::size_t digits = WithoutSerial(key).size() + 2;
    std::uint64_t serial = 0;
    if (digits < key.size()) std::from_chars(&key[digits], key.data() + key.size(), serial);
    return serial;
  }

  // `parent` is the number of the event around the line, or 0 if that is unknown.
  Verdict Judge(std::string_view line, std::uint64_t serial, std::uint64_t parent) {
    if (serial == 0 || serial == parent || distrusted_) return Verdict::kFits;
    Verdict verdict = Verdict::kFits;
    if (line.substr(1).starts_with(kWallTime)) {
      if (parent != 0) verdict = Verdict::kOutOfPlace;
    } else if (!Contains(line, "KernelTimer/")) {
      if (serial <= last_) verdict = Verdict::kOutOfPlace;
      if (serial > last_ + 1 && last_ > 0) verdict = Verdict::kAfterGap;
      last_ = std::max(last_, serial);
      ++events_;
    }
    // Another writer's numbers mean nothing.
    constexpr std::uint64_t kEventsToTrust = 3;
    distrusted_ = verdict != Verdict::kFits && events_ <= kEventsToTrust;
    return distrusted_ ? Verdict::kFits : verdict;
  }

 private:
  std::uint64_t last_ = 0;
  std::uint64_t events_ = 0;
  bool distrusted_ = false;
};

}  // namespace inferlap::report
