// Reads what record_shapes writes of an operator's inputs. It writes nothing of the outputs.
#include <fmt/format.h>

#include <array>

#include "import/chrome/shapes.hpp"
#include "import/pytorch/trace.hpp"
#include "inferlap/decoder/chrome/events.hpp"
#include "support/among.hpp"

namespace inferlap::pytorch {
namespace {

enum InputsPart : std::uint8_t { kShapesPart, kTypesPart, kValuesPart };

std::vector<std::string_view> PartOf(std::string_view inputs, InputsPart part) {
  for (int i = 0; i < part; ++i) inputs.remove_prefix(inputs.find('\0') + 1);
  std::vector<std::string_view> elements = chrome::ElementsOf(inputs.substr(0, inputs.find('\0')));
  for (std::string_view& element : elements) {
    if (element.size() >= 2 && element.starts_with('"'))
      element = element.substr(1, element.size() - 2);
  }
  return elements;
}

}  // namespace

std::vector<TensorDescription> TensorsOf(std::string_view inputs) {
  const std::vector<std::string_view> shapes = PartOf(inputs, kShapesPart);
  const std::vector<std::string_view> types = PartOf(inputs, kTypesPart);
  std::vector<TensorDescription> tensors;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const std::string_view type = i < types.size() ? types[i] : "";
    const std::string shape = chrome::ShapeText(shapes[i]);
    if (shape.starts_with("[[")) {
      for (const std::string_view one : chrome::ElementsOf(shape)) {
        tensors.push_back({fmt::format("Input {}", i), std::string(one), ""});
      }
    } else if (shape != "[]") {
      tensors.push_back({fmt::format("Input {}", i), shape,
                         std::string(type.substr(type.starts_with("c10::") ? 5 : 0))});
    }
  }
  return tensors;
}

void AddParameters(std::string_view inputs, Layer& layer, TextPool& texts) {
  // After the input, the weights and the bias.
  constexpr std::array<std::string_view, 4> kOfConv = {"stride", "padding", "dilation", "groups"};
  constexpr std::array<std::string_view, 6> kOfConvolution = {
      "stride", "padding", "dilation", "transposed", "output_padding", "groups"};
  constexpr std::size_t kFirstNamed = 3;
  std::span<const std::string_view> names;
  if (Among(layer.op, {"aten::conv1d", "aten::conv2d", "aten::conv3d"})) names = kOfConv;
  if (Among(layer.op, {"aten::convolution", "aten::_convolution"})) names = kOfConvolution;
  const std::vector<std::string_view> values = PartOf(inputs, kValuesPart);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].empty()) continue;
    const bool is_named = i >= kFirstNamed && i - kFirstNamed < names.size();
    layer.properties.push_back({texts.Intern(is_named ? std::string(names[i - kFirstNamed])
                                                      : fmt::format("Argument {}", i)),
                                texts.Intern(values[i])});
  }
}

}  // namespace inferlap::pytorch
