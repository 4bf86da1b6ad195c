#include "runtime-shim/armnn/reference.hpp"

#include <armnn/Descriptors.hpp>
#include <armnn/INetwork.hpp>
#include <armnn/IRuntime.hpp>
#include <armnn/Version.hpp>

#include <array>
#include <cstring>
#include <stdexcept>

// From 22.05 on, weights are layers of their own, and a depthwise filter's are [1, H, W, C * M].
#define WEIGHTS_ARE_LAYERS (ARMNN_MAJOR_VERSION >= 29)

namespace inferlap::runtime {
namespace {

// Views the tensor as [outer, rows, columns], and swaps the last two.
Tensor SwapInnerAxes(const Tensor& tensor, std::size_t rows, std::size_t columns,
                     const TensorInfo& result) {
  Tensor swapped(result);
  const std::size_t count = result.shape.Elements();
  const std::size_t width = result.Bytes() / count;
  for (std::size_t from = 0; from < count; ++from) {
    const std::size_t within = from % (rows * columns);
    const std::size_t to = from - within + within % columns * rows + within / columns;
    std::memcpy(&swapped.MutableView().bytes[to * width], &tensor.View().bytes[from * width],
                width);
  }
  return swapped;
}

armnn::TensorInfo ToArmnn(const TensorInfo& info) {
  constexpr std::array kTypes{armnn::DataType::Float32, armnn::DataType::QAsymmU8,
                              armnn::DataType::QSymmS16, armnn::DataType::Signed32};
  return {static_cast<unsigned>(info.shape.Rank()), info.shape.Sizes().data(),
          kTypes.at(static_cast<std::size_t>(info.type)), info.quantization.scale,
          info.quantization.offset};
}

armnn::ConstTensor ToArmnn(const Tensor& tensor) {
  armnn::TensorInfo info = ToArmnn(tensor.Info());
#if WEIGHTS_ARE_LAYERS
  info.SetConstant();
#endif
  return {info, tensor.View().bytes.data()};
}

// Adds an operator to an Arm NN network.
struct ArmnnLayerMaker {
  armnn::INetwork& network;
  TensorInfo input;

  template <typename Descriptor>
  [[nodiscard]] Descriptor ForImage() const {
    Descriptor d;
    d.m_DataLayout =
        input.layout == Layout::kNchw ? armnn::DataLayout::NCHW : armnn::DataLayout::NHWC;
    return d;
  }

  template <typename Descriptor>
  [[nodiscard]] Descriptor ForWindow(Size2d stride, const Margins& padding) const {
    auto d = ForImage<Descriptor>();
    d.m_StrideY = stride.height;
    d.m_StrideX = stride.width;
    d.m_PadTop = padding.top;
    d.m_PadBottom = padding.bottom;
    d.m_PadLeft = padding.left;
    d.m_PadRight = padding.right;
    return d;
  }

  template <typename Descriptor>
  [[nodiscard]] Descriptor ForFilter(const Filter& filter) const {
    auto d = ForWindow<Descriptor>(filter.stride, filter.padding);
    d.m_DilationY = filter.dilation.height;
    d.m_DilationX = filter.dilation.width;
    d.m_BiasEnabled = filter.bias.has_value();
    return d;
  }

  [[nodiscard]] unsigned AxisOf(std::int32_t axis) const {
    return axis < 0 ? axis + static_cast<int>(input.shape.Rank()) : axis;
  }

  // `add` adds the layer, and in older releases is given the weights and the bias.
  template <typename Add>
  armnn::IConnectableLayer* WithWeights(const Tensor& weights, const std::optional<Tensor>& bias,
                                        Add add) const {
#if WEIGHTS_ARE_LAYERS
    armnn::IConnectableLayer* layer = add();
    const auto connect = [&](const Tensor& tensor, unsigned slot) {
      armnn::IOutputSlot& source = network.AddConstantLayer(ToArmnn(tensor))->GetOutputSlot(0);
      source.SetTensorInfo(ToArmnn(tensor).GetInfo());
      source.Connect(layer->GetInputSlot(slot));
    };
    connect(weights, 1);
    if (bias) connect(*bias, 2);
    return layer;
#else
    using Bias = armnn::Optional<armnn::ConstTensor>;
    return add(ToArmnn(weights), bias ? Bias(ToArmnn(*bias)) : Bias());
#endif
  }

  // The copies are there in any case.
  auto* operator()(const Input& /*op*/) const { return Nothing(); }
  auto* operator()(const Output& /*op*/) const { return Nothing(); }
  static armnn::IConnectableLayer* Nothing() { return nullptr; }

  auto* operator()(const Constant& op) const { return network.AddConstantLayer(ToArmnn(op.value)); }

  auto* operator()(const Activation& op) const {
    using F = armnn::ActivationFunction;
    constexpr std::array kFunctions{F::Sigmoid,     F::TanH,     F::Linear,    F::ReLu,
                                    F::BoundedReLu, F::SoftReLu, F::LeakyReLu, F::Abs,
                                    F::Sqrt,        F::Square,   F::Elu,       F::HardSwish};
    return network.AddActivationLayer(
        {kFunctions.at(static_cast<std::size_t>(op.function)), op.a, op.b});
  }

  auto* operator()(const Addition& /*op*/) const { return network.AddAdditionLayer(); }

  auto* operator()(const BatchToSpaceNd& op) const {
    auto d = ForImage<armnn::BatchToSpaceNdDescriptor>();
    d.m_BlockShape = {op.block_shape.value().height, op.block_shape.value().width};
    d.m_Crops = {{op.crops.top, op.crops.bottom}, {op.crops.left, op.crops.right}};
    return network.AddBatchToSpaceNdLayer(d);
  }

  auto* operator()(const Convolution2d& op) const {
    const auto d = ForFilter<armnn::Convolution2dDescriptor>(op.filter);
    return WithWeights(op.filter.weights, op.filter.bias, [&](const auto&... tensors) {
      return network.AddConvolution2dLayer(d, tensors...);
    });
  }

  auto* operator()(const DepthwiseConvolution2d& op) const {
    const auto d = ForFilter<armnn::DepthwiseConvolution2dDescriptor>(op.filter);
    return WithWeights(DepthwiseWeights(op.filter.weights), op.filter.bias,
                       [&](const auto&... tensors) {
                         return network.AddDepthwiseConvolution2dLayer(d, tensors...);
                       });
  }

  [[nodiscard]] Tensor DepthwiseWeights(const Tensor& given) const {
    if (WEIGHTS_ARE_LAYERS) return given.Info().layout == Layout::kNhwc ? given : Transposed(given);
    // Arm NN 20.08 takes [multiplier, channels, height, width] in either layout.
    Tensor weights = given.Info().layout == Layout::kNchw ? given : Transposed(given);
    TensorInfo info = weights.Info();
    const std::uint32_t channels = input.shape[input.layout == Layout::kNchw ? 1 : 3];
    const std::uint32_t multiplier = info.shape[1] / channels;
    info.shape = {multiplier, channels, info.shape[2], info.shape[3]};
    Tensor regrouped(info);
    const std::size_t plane = info.Bytes() / multiplier / channels;
    for (std::size_t c = 0; c < channels; ++c) {
      for (std::size_t m = 0; m < multiplier; ++m) {
        std::memcpy(&regrouped.MutableView().bytes[(m * channels + c) * plane],
                    &weights.View().bytes[(c * multiplier + m) * plane], plane);
      }
    }
    return regrouped;
  }

  auto* operator()(const FullyConnected& op) const {
    armnn::FullyConnectedDescriptor d;
    d.m_BiasEnabled = op.bias.has_value();
    d.m_TransposeWeightMatrix = true;
    return WithWeights(op.weights, op.bias, [&](const auto&... tensors) {
      return network.AddFullyConnectedLayer(d, tensors...);
    });
  }

  auto* operator()(const Mean& op) const {
    armnn::MeanDescriptor d({}, op.keep_dims);
    for (const std::int32_t axis : op.axes) d.m_Axis.push_back(AxisOf(axis));
    return network.AddMeanLayer(d);
  }

  auto* operator()(const Normalization& op) const {
    auto d = ForImage<armnn::NormalizationDescriptor>();
    d.m_NormChannelType = op.channels == Normalization::Channels::kAcross
                              ? armnn::NormalizationAlgorithmChannel::Across
                              : armnn::NormalizationAlgorithmChannel::Within;
    d.m_NormSize = op.size;
    d.m_Alpha = op.alpha;
    d.m_Beta = op.beta;
    d.m_K = op.k;
    return network.AddNormalizationLayer(d);
  }

  auto* operator()(const Pooling2d& op) const {
    using Algorithm = armnn::PoolingAlgorithm;
    constexpr std::array kMethods{Algorithm::Max, Algorithm::Average, Algorithm::L2};
    auto d = ForWindow<armnn::Pooling2dDescriptor>(op.stride, op.padding);
    d.m_PoolType = kMethods.at(static_cast<std::size_t>(op.method));
    d.m_PoolHeight = op.window.height;
    d.m_PoolWidth = op.window.width;
    d.m_PaddingMethod =
        op.count_padding ? armnn::PaddingMethod::IgnoreValue : armnn::PaddingMethod::Exclude;
    d.m_OutputShapeRounding =
        op.round_up ? armnn::OutputShapeRounding::Ceiling : armnn::OutputShapeRounding::Floor;
    return network.AddPooling2dLayer(d);
  }

  auto* operator()(const Softmax& op) const {
    armnn::SoftmaxDescriptor d;
    d.m_Beta = op.beta;
    d.m_Axis = op.axis;
    return network.AddSoftmaxLayer(d);
  }
};

}  // namespace

Tensor Transposed(const Tensor& image) {
  TensorInfo info = image.Info();
  const Shape s = info.shape;
  if (info.layout == Layout::kNhwc) {
    info.layout = Layout::kNchw;
    info.shape = {s[0], s[3], s[1], s[2]};
    return SwapInnerAxes(image, s[1] * s[2], s[3], info);
  }
  info.layout = Layout::kNhwc;
  info.shape = {s[0], s[2], s[3], s[1]};
  return SwapInnerAxes(image, s[1], s[2] * s[3], info);
}

Tensor RunOnArmnn(const Operator& op, const std::vector<Tensor>& inputs, const TensorInfo& output) {
  const armnn::INetworkPtr network = armnn::INetwork::Create();
  armnn::IConnectableLayer* last =
      std::visit(ArmnnLayerMaker{*network, inputs.empty() ? output : inputs[0].Info()}, op);
  armnn::InputTensors bound;
  for (const Tensor& input : inputs) {
    const auto id = static_cast<int>(bound.size());
    armnn::IConnectableLayer* source = network->AddInputLayer(id);
    source->GetOutputSlot(0).SetTensorInfo(ToArmnn(input.Info()));
    if (last == nullptr) {
      last = source;
    } else {
      source->GetOutputSlot(0).Connect(last->GetInputSlot(id));
    }
    bound.emplace_back(id, ToArmnn(input));
  }
  last->GetOutputSlot(0).SetTensorInfo(ToArmnn(output));
  last->GetOutputSlot(0).Connect(network->AddOutputLayer(0)->GetInputSlot(0));

  const armnn::IRuntimePtr runtime = armnn::IRuntime::Create({});
  armnn::NetworkId id = 0;
  std::string error;
  auto optimized = armnn::Optimize(*network, {armnn::Compute::CpuRef}, runtime->GetDeviceSpec());
  if (runtime->LoadNetwork(id, std::move(optimized), error) != armnn::Status::Success) {
    throw std::runtime_error(error);
  }
  Tensor result(output);
  const armnn::Tensor target(ToArmnn(output), result.MutableView().bytes.data());
  if (runtime->EnqueueWorkload(id, bound, {{0, target}}) != armnn::Status::Success) {
    throw std::runtime_error("Arm NN could not run the layer");
  }
  return result;
}

}  // namespace inferlap::runtime
