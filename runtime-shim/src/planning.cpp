#include "planning.hpp"

#include "refuse.hpp"

namespace inferlap::runtime {

std::string PlaceOf(std::string_view name, std::string_view op) {
  return fmt::format("layer \"{}\" ({})", name, op);
}

std::string PlaceOf(const Layer& layer) { return PlaceOf(layer.name, NameOf(layer.op)); }

ConstTensorView PlanOutput(const Layer& layer, Operands inputs, Shapes shapes) {
  TensorInfo info = InferOutput(layer.op, inputs);
  const DeclaredOutput& declared = layer.output;
  info.type = declared.type.value_or(info.type);
  info.quantization = declared.quantization.value_or(info.quantization);
  if (shapes == Shapes::kStatic) info.shape = declared.shape.value_or(info.shape);
  if (const Support support = QuerySupport(layer.op, inputs, info); !support) {
    throw Error(support.reason);
  }
  const auto* constant = std::get_if<Constant>(&layer.op);
  return constant != nullptr ? constant->value.View() : ConstTensorView{info};
}

void TensorMemory::Add(const TensorInfo& info) {
  if (info.Bytes() > limit_ - bytes_) {
    throw LimitError(
        fmt::format("a tensor of {} takes the network past its limit of {} bytes", info, limit_));
  }
  bytes_ += info.Bytes();
}

void TensorMemory::AddWeights(const Operator& op) {
  const auto add_weights_of = [&](const auto& owner) {
    Add(owner.weights.Info());
    if (owner.bias) Add(owner.bias->Info());
  };
  if (const auto* constant = std::get_if<Constant>(&op)) Add(constant->value.Info());
  if (const auto* full = std::get_if<Convolution2d>(&op)) add_weights_of(full->filter);
  if (const auto* depthwise = std::get_if<DepthwiseConvolution2d>(&op))
    add_weights_of(depthwise->filter);
  if (const auto* dense = std::get_if<FullyConnected>(&op)) add_weights_of(*dense);
}

}  // namespace inferlap::runtime
