#include "workloads/checks.hpp"

#include <cmath>
#include <limits>

#include "refuse.hpp"

namespace inferlap::runtime::workloads {

void CheckTensor(const TensorInfo& info, std::string_view role) {
  if (info.shape.Elements() == 0) Refuse("the shape of {}, {}, is empty", role, info.shape);
  if (info.layout != Layout::kUnknown && info.shape.Rank() != 4) {
    Refuse("expected 4 dimensions for {} in the layout {}, but got {}", role, info.layout,
           info.shape.Rank());
  }
  if (info.type == DataType::kFloat32) return;
  const auto [scale, offset] = info.quantization;
  if (!std::isfinite(scale) || scale <= 0) {
    Refuse("expected a positive scale for {}, but got {}", role, scale);
  }
  if (info.type != DataType::kUint8 && offset != 0) {
    Refuse("expected the offset 0 for {}, as {} is symmetric, but got {}", role, info.type, offset);
  }
  if (offset < 0 || offset > 255) {
    Refuse("expected an offset from 0 to 255 for {}, but got {}", role, offset);
  }
}

void CheckInputCount(Operands inputs, std::size_t expected) {
  if (inputs.size() == expected) return;
  Refuse("expected {} input{}, but got {}", expected, expected == 1 ? "" : "s", inputs.size());
}

const TensorInfo& RealInput(Operands inputs, std::size_t expected) {
  CheckInputCount(inputs, expected);
  const TensorInfo& info = inputs[0].info;
  if (info.type == DataType::kInt32) {
    Refuse("expected an input of float32, uint8 or int16, but got int32");
  }
  return info;
}

Image CheckImage(const TensorInfo& info, std::string_view role) {
  if (info.shape.Rank() != 4) {
    Refuse("expected 4 dimensions for {}, but got {}: {}", role, info.shape.Rank(), info.shape);
  }
  if (info.layout == Layout::kUnknown) {
    Refuse("expected the layout NCHW or NHWC for {}, but it is unknown", role);
  }
  return ImageOf(info);
}

void CheckPositive(Size2d size, std::string_view what) {
  if (size.height == 0 || size.width == 0) {
    Refuse("expected a {} of at least 1x1, but got {}x{}", what, size.height, size.width);
  }
}

std::size_t CheckAxis(std::int32_t axis, const Shape& shape) {
  const auto rank = static_cast<std::int32_t>(shape.Rank());
  if (axis < -rank || axis >= rank) {
    Refuse("expected an axis from {} to {} for the shape {}, but got {}", -rank, rank - 1, shape,
           axis);
  }
  return axis < 0 ? axis + rank : axis;
}

std::uint32_t CheckSize(std::uint64_t size) {
  if (size > std::numeric_limits<std::uint32_t>::max()) {
    Refuse("a dimension of size {} is too large", size);
  }
  return static_cast<std::uint32_t>(size);
}

TensorInfo Reshaped(const TensorInfo& like, const Image& image) {
  return {ShapeOf(image, like.layout), like.type, like.layout, like.quantization};
}

}  // namespace inferlap::runtime::workloads
