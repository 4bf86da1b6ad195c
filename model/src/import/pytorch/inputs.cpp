// Turns an operator's inputs into the tensors and the parameters of its layer.
#include "inferlap/decoder/pytorch/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "import/pytorch/trace.hpp"
#include "support/among.hpp"

namespace inferlap::pytorch {
namespace {

std::vector<OperatorInput> InputsOf(std::string_view inputs) {
  std::array<std::string_view, 3> parts;
  for (std::string_view& part : parts) {
    part = inputs.substr(0, inputs.find('\0'));
    inputs.remove_prefix(std::min(part.size() + 1, inputs.size()));
  }
  return ReadInputs(parts[0], parts[1], parts[2]);
}

}  // namespace

std::vector<TensorDescription> TensorsOf(std::string_view inputs) {
  std::vector<TensorDescription> tensors;
  std::size_t position = 0;
  for (const OperatorInput& input : InputsOf(inputs)) {
    for (const std::string& shape : input.shapes) {
      tensors.push_back({fmt::format("Input {}", position), shape, input.type});
    }
    ++position;
  }
  return tensors;
}

void AddParameters(std::string_view inputs, Layer& layer, TextPool& texts) {
  // A convolution's parameters come after its input, its weights and its bias.
  constexpr std::array<std::string_view, 4> kOfConv = {"stride", "padding", "dilation", "groups"};
  constexpr std::array<std::string_view, 6> kOfConvolution = {
      "stride", "padding", "dilation", "transposed", "output_padding", "groups"};
  constexpr std::size_t kFirstNamed = 3;
  std::span<const std::string_view> names;
  if (Among(layer.op, {"aten::conv1d", "aten::conv2d", "aten::conv3d"})) names = kOfConv;
  if (Among(layer.op, {"aten::convolution", "aten::_convolution"})) names = kOfConvolution;
  const std::vector<OperatorInput> arguments = InputsOf(inputs);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].value.empty()) continue;
    const bool is_named = i >= kFirstNamed && i - kFirstNamed < names.size();
    layer.properties.push_back({texts.Intern(is_named ? std::string(names[i - kFirstNamed])
                                                      : fmt::format("Argument {}", i)),
                                texts.Intern(arguments[i].value)});
  }
}

}  // namespace inferlap::pytorch
