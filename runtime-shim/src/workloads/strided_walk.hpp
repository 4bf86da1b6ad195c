// Walks a tensor together with a smaller one that is repeated, or summed into, along some axes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "inferlap/runtime/tensor.hpp"

namespace inferlap::runtime::workloads {

class StridedWalk {
 public:
  // Both have one rank, and each size of `part` is that of `whole` or 1.
  StridedWalk(const Shape& whole, const Shape& part) : whole_(whole) {
    std::size_t stride = 1;
    for (std::size_t axis = part.Rank(); axis-- > 0;) {
      strides_[axis] = part[axis] == 1 ? 0 : stride;
      stride *= part[axis];
    }
  }

  // The position in the part that belongs to the whole's next element.
  std::size_t Next() {
    const std::size_t current = position_;
    for (std::size_t axis = whole_.Rank(); axis-- > 0;) {
      position_ += strides_[axis];
      if (++coordinates_[axis] < whole_[axis]) break;
      position_ -= strides_[axis] * whole_[axis];
      coordinates_[axis] = 0;
    }
    return current;
  }

 private:
  Shape whole_;
  std::array<std::size_t, Shape::kMaxRank> strides_{};
  std::array<std::uint32_t, Shape::kMaxRank> coordinates_{};
  std::size_t position_ = 0;
};

}  // namespace inferlap::runtime::workloads
