// The four dimensions of an image by name, whichever layout stores them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "inferlap/runtime/tensor.hpp"

namespace inferlap::runtime {

struct Image {
  std::uint32_t batches = 1;
  std::uint32_t height = 1;
  std::uint32_t width = 1;
  std::uint32_t channels = 1;

  // Where a pixel's channels begin, in Order::kChannelsLast.
  [[nodiscard]] std::size_t Pixel(std::size_t batch, std::size_t y, std::size_t x) const {
    return ((batch * height + y) * width + x) * channels;
  }

  // Calls `visit` with each pixel's batch, y and x.
  template <typename Visit>
  void ForEachPixel(const Visit& visit) const {
    for (std::size_t batch = 0; batch < batches; ++batch) {
      for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x) visit(batch, y, x);
      }
    }
  }
};

// The axes that hold the batches, the height, the width and the channels.
constexpr std::array<std::size_t, 4> ImageAxes(Layout layout) {
  using Axes = std::array<std::size_t, 4>;
  return layout == Layout::kNchw ? Axes{0, 2, 3, 1} : Axes{0, 1, 2, 3};
}

// The shape must have four dimensions.
inline Image ImageOf(const TensorInfo& info) {
  const auto axes = ImageAxes(info.layout);
  return {info.shape[axes[0]], info.shape[axes[1]], info.shape[axes[2]], info.shape[axes[3]]};
}

inline Shape ShapeOf(const Image& image, Layout layout) {
  if (layout == Layout::kNchw) return {image.batches, image.channels, image.height, image.width};
  return {image.batches, image.height, image.width, image.channels};
}

}  // namespace inferlap::runtime
