// Pooling2d: the largest, the mean or the root mean square of each window.
#include <algorithm>
#include <cmath>
#include <limits>

#include "elements.hpp"
#include "refuse.hpp"
#include "workloads/checks.hpp"
#include "workloads/window.hpp"
#include "workloads/workloads.hpp"

namespace inferlap::runtime::workloads {
namespace {

Window PoolingWindow(const Pooling2d& op, const Image& image) {
  return {image, op.window, op.stride, {}, op.padding};
}

// How many of the window's taps along one side count towards an average.
float CountedTaps(const Slide& slide, std::size_t step, bool count_padding) {
  if (count_padding) {
    return static_cast<float>(std::min(slide.taps, slide.Padded() - step * slide.stride));
  }
  const Slide::Range taps = slide.TapsAt(step);
  return static_cast<float>(taps.end - taps.begin);
}

// Folds each window's values into `start` with `add`. `finish` gets that and their count.
template <typename Add, typename Finish>
Workload Pool(const Pooling2d& op, float start, Add add, Finish finish) {
  return [&op, start, add, finish](Operands inputs, const TensorView& output) {
    const Window window = PoolingWindow(op, ImageOf(inputs[0].info));
    const Image to = ImageOf(output.info);
    const ElementReader in(inputs[0], Order::kChannelsLast);
    ElementWriter out(output, Order::kChannelsLast);
    to.ForEachPixel([&](std::size_t batch, std::size_t y, std::size_t x) {
      float* result = &out[to.Pixel(batch, y, x)];
      std::fill_n(result, to.channels, start);
      window.ForEachTap(batch, y, x, [&](std::size_t /*tap*/, std::size_t pixel) {
        for (std::size_t c = 0; c < to.channels; ++c) result[c] = add(result[c], in[pixel + c]);
      });
      const float count = CountedTaps(window.down, y, op.count_padding) *
                          CountedTaps(window.across, x, op.count_padding);
      for (std::size_t c = 0; c < to.channels; ++c) result[c] = finish(result[c], count);
    });
  };
}

}  // namespace

TensorInfo Infer(const Pooling2d& op, Operands inputs) {
  const TensorInfo& input = RealInput(inputs);
  const Image image = CheckImage(input);
  CheckPositive(op.window, "window");
  CheckPositive(op.stride, "stride");
  const Window window = PoolingWindow(op, image);
  for (const Slide& side : {window.down, window.across}) {
    const std::uint64_t padding = std::max(side.before, side.after);
    if (padding >= side.taps) {
      Refuse("with padding of {}, a window of {} would hold nothing else", padding, side.taps);
    }
  }
  return Reshaped(input, {image.batches, window.down.Steps(op.round_up),
                          window.across.Steps(op.round_up), image.channels});
}

Workload Prepare(const Pooling2d& op) {
  if (op.method == Pooling2d::Method::kMax) {
    return Pool(
        op, -std::numeric_limits<float>::infinity(),
        [](float largest, float x) { return std::max(largest, x); },
        [](float largest, float /*count*/) { return largest; });
  }
  if (op.method == Pooling2d::Method::kAverage) {
    return Pool(
        op, 0, [](float sum, float x) { return sum + x; },
        [](float sum, float count) { return sum / count; });
  }
  return Pool(
      op, 0, [](float sum, float x) { return sum + x * x; },
      [](float sum, float count) { return std::sqrt(sum / count); });
}

}  // namespace inferlap::runtime::workloads
