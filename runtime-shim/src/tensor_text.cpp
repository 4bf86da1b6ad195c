// Tensors and their descriptions as text.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ostream>

#include "inferlap/runtime/tensor.hpp"

namespace inferlap::runtime {

std::string ToString(DataType type) {
  constexpr std::array kNames{"float32", "uint8", "int16", "int32"};
  return kNames.at(static_cast<std::size_t>(type));
}

std::string ToString(Layout layout) {
  constexpr std::array kNames{"unknown", "NCHW", "NHWC"};
  return kNames.at(static_cast<std::size_t>(layout));
}

std::string ToString(const Quantization& quantization) {
  return fmt::format("scale {}, offset {}", quantization.scale, quantization.offset);
}

std::string ToString(const Shape& shape) {
  return fmt::format("[{}]", fmt::join(shape.Sizes(), ","));
}

std::string ToString(const TensorInfo& info) {
  std::string text = ToString(info.shape) + " " + ToString(info.type);
  if (info.layout != Layout::kUnknown) text += " " + ToString(info.layout);
  if (info.type != DataType::kFloat32 && info.quantization != Quantization{}) {
    text += " (" + ToString(info.quantization) + ")";
  }
  return text;
}

std::string ToString(const ConstTensorView& tensor) {
  constexpr std::uint64_t kShown = 8;
  if (tensor.bytes.empty()) return ToString(tensor.info);
  const std::uint64_t count = tensor.info.shape.Elements();
  std::string values;
  for (std::size_t i = 0; i < std::min(count, kShown); ++i) {
    values += fmt::format("{}{:g}", i == 0 ? "" : ", ", tensor.At(i));
  }
  return ToString(tensor.info) + " {" + values + (count > kShown ? ", ...}" : "}");
}

std::ostream& operator<<(std::ostream& out, DataType type) { return out << ToString(type); }
std::ostream& operator<<(std::ostream& out, Layout layout) { return out << ToString(layout); }
std::ostream& operator<<(std::ostream& out, const Quantization& quantization) {
  return out << ToString(quantization);
}
std::ostream& operator<<(std::ostream& out, const Shape& shape) { return out << ToString(shape); }
std::ostream& operator<<(std::ostream& out, const TensorInfo& info) {
  return out << ToString(info);
}
std::ostream& operator<<(std::ostream& out, const ConstTensorView& tensor) {
  return out << ToString(tensor);
}

}  // namespace inferlap::runtime
