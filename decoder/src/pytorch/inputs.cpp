#include "inferlap/decoder/pytorch/inputs.hpp"

#include <algorithm>

#include "chrome/syntax.hpp"
#include "inferlap/decoder/chrome/events.hpp"
#include "text/text.hpp"

namespace inferlap::pytorch {
namespace {

std::vector<std::string_view> UnquotedElementsOf(std::string_view json) {
  std::vector<std::string_view> elements = chrome::ElementsOf(json);
  for (std::string_view& element : elements) {
    if (element.size() >= 2 && text::Skip(element, "\"")) element.remove_suffix(1);
  }
  return elements;
}

}  // namespace

std::vector<OperatorInput> ReadInputs(std::string_view shapes, std::string_view types,
                                      std::string_view values) {
  const std::vector<std::string_view> all_shapes = UnquotedElementsOf(shapes);
  std::vector<std::string_view> all_types = UnquotedElementsOf(types);
  const std::vector<std::string_view> all_values = UnquotedElementsOf(values);
  all_types.resize(all_shapes.size());
  std::vector<OperatorInput> inputs(std::max(all_shapes.size(), all_values.size()));
  for (std::size_t i = 0; i < all_shapes.size(); ++i) {
    const std::string shape = chrome::WithoutSpace(all_shapes[i]);
    if (shape.starts_with("[[")) {
      const std::vector<std::string_view> list = chrome::ElementsOf(shape);
      inputs[i].shapes.assign(list.begin(), list.end());
    } else if (shape != "[]") {
      text::Skip(all_types[i], "c10::");
      inputs[i] = {{shape}, std::string(all_types[i])};
    }
  }
  for (std::size_t i = 0; i < all_values.size(); ++i) inputs[i].value = all_values[i];
  return inputs;
}

}  // namespace inferlap::pytorch
