// What a layer can compute, and whether the reference back end supports it.
//
// An image is a tensor of four dimensions with a known layout. A negative axis counts from the end.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "inferlap/runtime/tensor.hpp"

namespace inferlap::runtime {

struct Size2d {
  std::uint32_t height = 1;
  std::uint32_t width = 1;
};

// Padding or crops.
struct Margins {
  std::uint32_t top = 0;
  std::uint32_t bottom = 0;
  std::uint32_t left = 0;
  std::uint32_t right = 0;
};

// Copies one of the caller's tensors in.
struct Input {
  static constexpr std::string_view kName = "Input";
  TensorInfo info;
};

// Copies a tensor out to the caller.
struct Output {
  static constexpr std::string_view kName = "Output";
};

struct Constant {
  static constexpr std::string_view kName = "Constant";
  Tensor value;
};

struct Activation {
  static constexpr std::string_view kName = "Activation";
  enum class Function : std::uint8_t {
    kSigmoid,
    kTanh,    // a * tanh(b * x)
    kLinear,  // a * x + b
    kRelu,
    kBoundedRelu,  // At least b and at most a.
    kSoftRelu,
    kLeakyRelu,  // a * x below zero.
    kAbs,
    kSqrt,
    kSquare,
    kElu,  // a * (exp(x) - 1) below zero.
    kHardSwish,
  };
  Function function = Function::kRelu;
  float a = 1;
  float b = 0;
};

// Of two tensors of one rank. A dimension of size 1 is repeated to match the other's.
struct Addition {
  static constexpr std::string_view kName = "Addition";
};

// Interleaves an image's batches into blocks of pixels, then crops.
struct BatchToSpaceNd {
  static constexpr std::string_view kName = "BatchToSpaceNd";
  // Without it, a second input gives the block's height and width as two int32.
  std::optional<Size2d> block_shape;
  Margins crops;
};

// What both convolutions take. Weights have the input's type. A bias has one element for each
// output channel, and is float32 for float32 inputs and otherwise int32.
struct Filter {
  Tensor weights;
  std::optional<Tensor> bias;
  Size2d stride;
  Size2d dilation;
  Margins padding;
};

// The weights are an image, of either layout, with one batch for each output channel.
struct Convolution2d {
  static constexpr std::string_view kName = "Convolution2d";
  Filter filter;
};

// The weights are an image of one batch. With M times the input's channels, channel c * M + m of
// the weights and of the output is the m-th filter of the input's channel c.
struct DepthwiseConvolution2d {
  static constexpr std::string_view kName = "DepthwiseConvolution2d";
  Filter filter;
};

// Flattens all but the first dimension, as stored. The weights are [outputs, inputs]. Types are
// as in Filter.
struct FullyConnected {
  static constexpr std::string_view kName = "FullyConnected";
  Tensor weights;
  std::optional<Tensor> bias;
};

struct Mean {
  static constexpr std::string_view kName = "Mean";
  std::vector<std::int32_t> axes;  // None means all.
  bool keep_dims = false;
};

// Local response normalisation: x / (k + alpha * sum of the neighbours' squares) ^ beta.
struct Normalization {
  static constexpr std::string_view kName = "Normalization";
  enum class Channels : std::uint8_t {
    kAcross,  // `size` channels of one pixel.
    kWithin,  // `size` by `size` pixels of one channel.
  };
  Channels channels = Channels::kAcross;
  std::uint32_t size = 3;  // Odd.
  float alpha = 1;
  float beta = 1;
  float k = 1;
};

struct Pooling2d {
  static constexpr std::string_view kName = "Pooling2d";
  enum class Method : std::uint8_t { kMax, kAverage, kL2 };
  Method method = Method::kMax;
  Size2d window;
  Size2d stride;
  Margins padding;
  bool count_padding = false;  // Averages take padding for zeros, and do not leave it out.
  bool round_up = false;       // A last window that overhangs the padding is kept.
};

struct Softmax {
  static constexpr std::string_view kName = "Softmax";
  float beta = 1;
  std::int32_t axis = -1;
};

using Operator =
    std::variant<Input, Output, Constant, Activation, Addition, BatchToSpaceNd, Convolution2d,
                 DepthwiseConvolution2d, FullyConnected, Mean, Normalization, Pooling2d, Softmax>;

std::string_view NameOf(const Operator& op);

// A layer's inputs. To infer or check a layer, only a block shape needs its bytes.
using Operands = std::span<const ConstTensorView>;

// The output that follows from the inputs. It has the quantisation of the first, except that
// Softmax fills the type's range. Throws Error with the reason if the layer cannot run.
TensorInfo InferOutput(const Operator& op, Operands inputs);

struct Support {
  std::string reason;  // Why the layer cannot run; empty if it can.
  explicit operator bool() const { return reason.empty(); }
};

// Whether the reference back end can compute `output` from `inputs`.
Support QuerySupport(const Operator& op, Operands inputs, const TensorInfo& output);

}  // namespace inferlap::runtime
