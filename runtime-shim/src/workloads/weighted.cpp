// The operators with weights: both convolutions, and FullyConnected.
#include <algorithm>
#include <optional>
#include <vector>

#include "elements.hpp"
#include "refuse.hpp"
#include "workloads/checks.hpp"
#include "workloads/window.hpp"
#include "workloads/workloads.hpp"

namespace inferlap::runtime::workloads {
namespace {

void CheckWeights(const TensorInfo& input, const TensorInfo& weights) {
  CheckTensor(weights, "the weights");
  if (weights.type != input.type) {
    Refuse("expected weights of the input's type, {}, but got {}", input.type, weights.type);
  }
}

void CheckBias(const TensorInfo& input, const std::optional<Tensor>& bias, std::uint32_t outputs) {
  if (!bias) return;
  CheckTensor(bias->Info(), "the bias");
  const TensorInfo expected{{outputs},
                            input.type == DataType::kFloat32 ? input.type : DataType::kInt32};
  if (bias->Info().shape != expected.shape || bias->Info().type != expected.type) {
    Refuse("expected a bias of {}, but got {}", expected, bias->Info());
  }
}

Window FilterWindow(const Filter& filter, const Image& input) {
  const Image kernel = ImageOf(filter.weights.Info());
  return {input, {kernel.height, kernel.width}, filter.stride, filter.dilation, filter.padding};
}

// Returns the weights' dimensions.
Image CheckFilter(const Filter& filter, const TensorInfo& input) {
  CheckImage(input);
  CheckWeights(input, filter.weights.Info());
  CheckPositive(filter.stride, "stride");
  CheckPositive(filter.dilation, "dilation");
  return CheckImage(filter.weights.Info(), "the weights");
}

TensorInfo FilteredOutput(const Filter& filter, const TensorInfo& input, std::uint32_t channels) {
  CheckBias(input, filter.bias, channels);
  const Window window = FilterWindow(filter, ImageOf(input));
  return Reshaped(input,
                  {window.image.batches, window.down.Steps(), window.across.Steps(), channels});
}

// Weights and biases as floats. The outputs are the weights' last dimension, so that the innermost
// loop runs over independent sums, which compilers vectorise without reordering any of them.
class Coefficients {
 public:
  // `rows` is the size of the weights' first dimension, which becomes their last.
  Coefficients(const Tensor& weights, std::size_t rows, const std::optional<Tensor>& bias,
               std::size_t outputs)
      : bias_(bias ? bias->Values() : std::vector<float>(outputs)) {
    const ElementReader stored(weights, Order::kChannelsLast);
    weights_.resize(stored.All().size());
    const std::size_t columns = weights_.size() / rows;
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t column = 0; column < columns; ++column) {
        weights_[column * rows + row] = stored[row * columns + column];
      }
    }
  }

  // One weight for each output.
  [[nodiscard]] const float* Row(std::size_t row) const { return &weights_[row * bias_.size()]; }

  void StartSums(float* sums) const { std::copy(bias_.begin(), bias_.end(), sums); }

  // Adds each of `count` values, times its row of weights.
  void Accumulate(const float* values, std::size_t count, std::size_t first_row,
                  float* sums) const {
    const std::size_t outputs = bias_.size();
    for (std::size_t i = 0; i < count; ++i) {
      const float value = values[i];
      const float* row = Row(first_row + i);
      for (std::size_t output = 0; output < outputs; ++output) sums[output] += value * row[output];
    }
  }

 private:
  std::vector<float> weights_;
  std::vector<float> bias_;
};

// Calls `add` for each tap of each output pixel, with the tap's number, the channels under it, and
// the pixel's sums.
template <typename Add>
void Convolve(const Filter& filter, const Coefficients& coefficients, const ConstTensorView& input,
              const TensorView& output, const Add& add) {
  const Window window = FilterWindow(filter, ImageOf(input.info));
  const Image to = ImageOf(output.info);
  const ElementReader in(input, Order::kChannelsLast);
  ElementWriter out(output, Order::kChannelsLast);
  to.ForEachPixel([&](std::size_t batch, std::size_t y, std::size_t x) {
    float* sums = &out[to.Pixel(batch, y, x)];
    coefficients.StartSums(sums);
    window.ForEachTap(batch, y, x,
                      [&](std::size_t tap, std::size_t pixel) { add(tap, &in[pixel], sums); });
  });
}

}  // namespace

TensorInfo Infer(const Convolution2d& op, Operands inputs) {
  const TensorInfo& input = RealInput(inputs);
  const Image kernel = CheckFilter(op.filter, input);
  if (ImageOf(input).channels != kernel.channels) {
    Refuse("shape mismatch: the weights are for {} channels, but the input {} has {}",
           kernel.channels, input.shape, ImageOf(input).channels);
  }
  return FilteredOutput(op.filter, input, kernel.batches);
}

Workload Prepare(const Convolution2d& op) {
  const Filter& filter = op.filter;
  const Image kernel = ImageOf(filter.weights.Info());
  return [&filter, channels = std::size_t{kernel.channels},
          coefficients = Coefficients(filter.weights, kernel.batches, filter.bias, kernel.batches)](
             Operands inputs, const TensorView& output) {
    Convolve(filter, coefficients, inputs[0], output,
             [&](std::size_t tap, const float* values, float* sums) {
               coefficients.Accumulate(values, channels, tap * channels, sums);
             });
  };
}

TensorInfo Infer(const DepthwiseConvolution2d& op, Operands inputs) {
  const TensorInfo& input = RealInput(inputs);
  const Image kernel = CheckFilter(op.filter, input);
  if (kernel.batches != 1 || kernel.channels % ImageOf(input).channels != 0) {
    Refuse("shape mismatch: expected weights of 1 batch and a multiple of {} channels, but got {}",
           ImageOf(input).channels, op.filter.weights.Info());
  }
  return FilteredOutput(op.filter, input, kernel.channels);
}

Workload Prepare(const DepthwiseConvolution2d& op) {
  const Filter& filter = op.filter;
  const std::size_t outputs = ImageOf(filter.weights.Info()).channels;
  return [&filter, outputs, coefficients = Coefficients(filter.weights, 1, filter.bias, outputs)](
             Operands inputs, const TensorView& output) {
    const std::size_t channels = ImageOf(inputs[0].info).channels;
    const std::size_t multiplier = outputs / channels;
    Convolve(filter, coefficients, inputs[0], output,
             [&](std::size_t tap, const float* values, float* sums) {
               const float* weights = coefficients.Row(tap);
               for (std::size_t m = 0; m < multiplier; ++m) {
                 for (std::size_t c = 0; c < channels; ++c) {
                   sums[c * multiplier + m] += values[c] * weights[c * multiplier + m];
                 }
               }
             });
  };
}

TensorInfo Infer(const FullyConnected& op, Operands inputs) {
  const TensorInfo& input = RealInput(inputs);
  const Shape& weights = op.weights.Info().shape;
  CheckWeights(input, op.weights.Info());
  if (input.shape.Rank() < 2) {
    Refuse("expected at least 2 dimensions for the input, but got 1: {}", input.shape);
  }
  const std::uint64_t features = input.shape.Elements() / input.shape[0];
  if (weights.Rank() != 2 || weights[1] != features) {
    Refuse("shape mismatch: expected weights of [outputs,{}] for the input {}, but got {}",
           features, input.shape, weights);
  }
  CheckBias(input, op.bias, weights[0]);
  return {{input.shape[0], weights[0]}, input.type, Layout::kUnknown, input.quantization};
}

Workload Prepare(const FullyConnected& op) {
  const std::size_t outputs = op.weights.Info().shape[0];
  const std::size_t features = op.weights.Info().shape[1];
  return [outputs, features, coefficients = Coefficients(op.weights, outputs, op.bias, outputs)](
             Operands inputs, const TensorView& output) {
    const ElementReader in(inputs[0]);
    ElementWriter out(output);
    for (std::size_t batch = 0; batch < output.info.shape[0]; ++batch) {
      float* sums = &out[batch * outputs];
      coefficients.StartSums(sums);
      coefficients.Accumulate(&in[batch * features], features, 0, sums);
    }
  };
}

}  // namespace inferlap::runtime::workloads
