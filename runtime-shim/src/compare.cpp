#include "inferlap/runtime/compare.hpp"

#include <bit>
#include <cmath>
#include <cstdlib>

#include "inferlap/runtime/format.hpp"

namespace inferlap::runtime {
namespace {

// A float's place among all floats, with both zeros at 0.
std::int64_t FloatRank(double value) {
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  const std::int64_t magnitude = bits & 0x7fffffffU;
  return bits >> 31 == 0 ? magnitude : -magnitude;
}

bool IsClose(double actual, double expected, const TensorInfo& info, Tolerance tolerance) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return true;
  if (!std::isfinite(actual) || !std::isfinite(expected)) return false;
  const double distance = std::abs(actual - expected);
  const bool is_float = info.type == DataType::kFloat32;
  switch (tolerance.kind) {
    case Tolerance::Kind::kMantissaBits:
      return is_float && static_cast<double>(std::abs(FloatRank(actual) - FloatRank(expected))) <=
                             std::exp2(tolerance.amount);
    case Tolerance::Kind::kSteps:
      return !is_float && std::round(distance / info.quantization.scale) <= tolerance.amount;
    case Tolerance::Kind::kAbsolute:
      break;
  }
  return distance <= tolerance.amount;
}

Shape CoordinatesOf(std::size_t index, Shape shape) {
  for (std::size_t axis = shape.Rank(); axis-- > 0;) {
    const std::uint32_t size = shape[axis];
    shape[axis] = static_cast<std::uint32_t>(index % size);
    index /= size;
  }
  return shape;
}

// With the digits that tell a float from its neighbours, and all those of an int32.
std::string ElementText(const ConstTensorView& tensor, std::size_t index) {
  const double value = tensor.At(index);
  if (tensor.info.type == DataType::kInt32) return fmt::format("{}", value);
  return fmt::format("{}", static_cast<float>(value));
}

}  // namespace

std::optional<std::string> FindDifference(const ConstTensorView& actual,
                                          const ConstTensorView& expected, Tolerance tolerance) {
  const TensorInfo& info = expected.info;
  if (actual.info.shape != info.shape || actual.info.type != info.type ||
      (info.layout != Layout::kUnknown && actual.info.layout != info.layout)) {
    return fmt::format("expected {}, but got {}", info, actual.info);
  }
  const std::uint64_t count = info.shape.Elements();
  std::size_t first = 0;
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (!IsClose(actual.At(i), expected.At(i), info, tolerance) && wrong++ == 0) first = i;
  }
  if (wrong == 0) return std::nullopt;
  return fmt::format("element {} of {}: expected {}, but got {} ({} of {} differ)",
                     CoordinatesOf(first, info.shape), info, ElementText(expected, first),
                     ElementText(actual, first), wrong, count);
}

}  // namespace inferlap::runtime
