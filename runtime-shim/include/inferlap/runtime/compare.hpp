// Whether a tensor is close enough to the one expected.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "inferlap/runtime/tensor.hpp"

namespace inferlap::runtime {

struct Tolerance {
  enum class Kind : std::uint8_t { kMantissaBits, kAbsolute, kSteps };
  Kind kind = Kind::kAbsolute;
  double amount = 0;

  // As floats, the two are at most 2^bits representable numbers apart. Integers must be equal.
  static Tolerance MantissaBits(int bits) { return {Kind::kMantissaBits, 1.0 * bits}; }
  static Tolerance Absolute(double distance) { return {Kind::kAbsolute, distance}; }
  // Of the expected tensor's quantisation.
  static Tolerance Steps(int steps) { return {Kind::kSteps, 1.0 * steps}; }
};

// Nothing if the two agree. Otherwise how their shapes, types or layouts differ, or which element
// is the first wrong one. An expected layout that is unknown matches any; NaN matches only NaN.
std::optional<std::string> FindDifference(const ConstTensorView& actual,
                                          const ConstTensorView& expected, Tolerance tolerance);

}  // namespace inferlap::runtime
