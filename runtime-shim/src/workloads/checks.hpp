// What several operators ask of their inputs. Each function refuses with the reason.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "image.hpp"
#include "inferlap/runtime/operators.hpp"

namespace inferlap::runtime::workloads {

// What any tensor must be. `role` is such as "the weights".
void CheckTensor(const TensorInfo& info, std::string_view role);
void CheckInputCount(Operands inputs, std::size_t expected);
// Checks the count, and that the first input holds real numbers. Returns that one.
const TensorInfo& RealInput(Operands inputs, std::size_t expected = 1);
Image CheckImage(const TensorInfo& info, std::string_view role = "the input");
void CheckPositive(Size2d size, std::string_view what);
// The axis counted from the start.
std::size_t CheckAxis(std::int32_t axis, const Shape& shape);
// A size that must fit a Shape.
std::uint32_t CheckSize(std::uint64_t size);

// `like`, with the shape of `image`.
TensorInfo Reshaped(const TensorInfo& like, const Image& image);

}  // namespace inferlap::runtime::workloads
