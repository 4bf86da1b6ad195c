// Normalization by the squares of each element's neighbours, across or within channels.
#include <algorithm>
#include <cmath>

#include "elements.hpp"
#include "refuse.hpp"
#include "workloads/checks.hpp"
#include "workloads/window.hpp"
#include "workloads/workloads.hpp"

namespace inferlap::runtime::workloads {
namespace {

// Each sets `sums` to the sum of squares around every element.

void SumSquaresAcross(const ElementReader& in, const Image& image, std::uint32_t size,
                      ElementWriter& sums) {
  const Slide slide{.input = image.channels, .taps = size, .before = size / 2, .after = size / 2};
  for (std::size_t pixel = 0; pixel < in.All().size(); pixel += image.channels) {
    for (std::size_t channel = 0; channel < image.channels; ++channel) {
      const Slide::Range taps = slide.TapsAt(channel);
      float sum = 0;
      for (std::size_t tap = taps.begin; tap < taps.end; ++tap) {
        const float value = in[pixel + slide.Position(channel, tap)];
        sum += value * value;
      }
      sums[pixel + channel] = sum;
    }
  }
}

void SumSquaresWithin(const ElementReader& in, const Image& image, std::uint32_t size,
                      ElementWriter& sums) {
  const std::uint32_t radius = size / 2;
  const Window window(image, {size, size}, {}, {}, {radius, radius, radius, radius});
  image.ForEachPixel([&](std::size_t batch, std::size_t y, std::size_t x) {
    float* sum = &sums[image.Pixel(batch, y, x)];
    std::fill_n(sum, image.channels, 0.0F);
    window.ForEachTap(batch, y, x, [&](std::size_t /*tap*/, std::size_t pixel) {
      for (std::size_t c = 0; c < image.channels; ++c) sum[c] += in[pixel + c] * in[pixel + c];
    });
  });
}

}  // namespace

TensorInfo Infer(const Normalization& op, Operands inputs) {
  const TensorInfo& input = RealInput(inputs);
  CheckImage(input);
  if (op.size % 2 == 0) Refuse("expected an odd size, but got {}", op.size);
  return input;
}

Workload Prepare(const Normalization& op) {
  return [&op](Operands inputs, const TensorView& output) {
    const ElementReader in(inputs[0], Order::kChannelsLast);
    ElementWriter out(output, Order::kChannelsLast);
    const bool across = op.channels == Normalization::Channels::kAcross;
    (across ? SumSquaresAcross : SumSquaresWithin)(in, ImageOf(output.info), op.size, out);
    for (std::size_t i = 0; i < in.All().size(); ++i) {
      out[i] = in[i] * std::pow(op.k + op.alpha * out[i], -op.beta);
    }
  };
}

}  // namespace inferlap::runtime::workloads
