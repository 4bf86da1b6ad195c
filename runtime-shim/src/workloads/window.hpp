// A window that slides along one side of an image, as in convolution and pooling.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "inferlap/runtime/operators.hpp"
#include "refuse.hpp"
#include "workloads/checks.hpp"

namespace inferlap::runtime::workloads {

struct Slide {
  std::uint64_t input = 0;  // The length of the side.
  std::uint64_t taps = 1;
  std::uint64_t stride = 1;
  std::uint64_t dilation = 1;
  std::uint64_t before = 0;  // Padding.
  std::uint64_t after = 0;

  struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  [[nodiscard]] std::uint64_t Extent() const { return (taps - 1) * dilation + 1; }
  [[nodiscard]] std::uint64_t Padded() const { return before + input + after; }

  // How many places the window takes. Refuses if it has none.
  [[nodiscard]] std::uint32_t Steps(bool round_up = false) const {
    if (Extent() > Padded()) {
      Refuse("a window of {} does not fit a side of {}, padding included", Extent(), Padded());
    }
    std::uint64_t last = (Padded() - Extent() + (round_up ? stride - 1 : 0)) / stride;
    // Rounding up adds no window that would miss the image.
    if (round_up && last * stride >= before + input) --last;
    return CheckSize(last + 1);
  }

  // The taps that fall on the image, and not on padding.
  [[nodiscard]] Range TapsAt(std::size_t step) const {
    const auto taps_short_of = [&](std::uint64_t edge) -> std::uint64_t {
      const std::uint64_t start = step * stride;
      return edge <= start ? 0 : std::min(taps, (edge - start + dilation - 1) / dilation);
    };
    return {taps_short_of(before), taps_short_of(before + input)};
  }

  // Where on the image such a tap falls.
  [[nodiscard]] std::size_t Position(std::size_t step, std::size_t tap) const {
    return step * stride + tap * dilation - before;
  }
};

struct Window {
  Window(const Image& input, Size2d size, Size2d stride, Size2d dilation, const Margins& padding)
      : down{input.height,    size.height, stride.height,
             dilation.height, padding.top, padding.bottom},
        across{input.width, size.width, stride.width, dilation.width, padding.left, padding.right},
        image(input) {}

  // Calls `visit` for each tap on the image, with the window at the output's pixel. It gets the
  // tap's number, row by row, and where the pixel under it begins.
  template <typename Visit>
  void ForEachTap(std::size_t batch, std::size_t y, std::size_t x, const Visit& visit) const {
    const Slide::Range rows = down.TapsAt(y);
    const Slide::Range columns = across.TapsAt(x);
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      for (std::size_t column = columns.begin; column < columns.end; ++column) {
        visit(row * across.taps + column,
              image.Pixel(batch, down.Position(y, row), across.Position(x, column)));
      }
    }
  }

  Slide down;
  Slide across;
  Image image;
};

}  // namespace inferlap::runtime::workloads
