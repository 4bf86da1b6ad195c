// What all parts of the report reader share.
#pragma once

#include <fmt/format.h>

#include <string_view>

#include "inferlap/decoder/armnn/report.hpp"
#include "text/decimal.hpp"
#include "text/lines.hpp"
#include "text/text.hpp"

namespace inferlap::report {

using namespace text;

static_assert(kUnreadableValue == kUnreadableTime);

// Says that a report is damaged there, and how.
inline Diagnostic DamageAt(Place place, std::string_view what) {
  return {Problem::kDamagedReport, 1, place.offset, fmt::format("line {}: {}", place.line, what)};
}

// A key without the "_#12" that numbers it.
constexpr std::string_view WithoutSerial(std::string_view key) {
  std::string_view rest = key;
  while (!rest.empty() && IsDigit(rest.back())) rest.remove_suffix(1);
  return rest.size() < key.size() && rest.ends_with("_#") ? rest.substr(0, rest.size() - 2) : key;
}

}  // namespace inferlap::report
