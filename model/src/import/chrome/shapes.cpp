#include "import/chrome/shapes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "import/name_parts.hpp"
#include "inferlap/decoder/chrome/events.hpp"

namespace inferlap::chrome {
namespace {

constexpr std::string_view kAnyShape = "[..]";

bool IsVaryingInput(const TensorDescription& tensor) {
  return tensor.role.starts_with("Input") && Mentions(tensor.shape, "..");
}

// Widens each dimension of `known`, a number or a range, to hold that of `shape`.
std::string WidenShape(const std::string& known, const std::string& shape) {
  if (known == shape) return known;
  const std::vector<std::string_view> ranges = ElementsOf(known);
  const std::vector<std::string_view> sizes = ElementsOf(shape);
  if (known == kAnyShape || ranges.size() != sizes.size()) return std::string(kAnyShape);
  std::vector<std::string> widened;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const auto [least, most] = RangeOfDimension(ranges[i]);
    const std::int64_t size = RangeOfDimension(sizes[i]).first;
    const std::int64_t low = std::min(least, size);
    const std::int64_t high = std::max(most, size);
    widened.push_back(low == high ? fmt::to_string(low) : fmt::format("{}..{}", low, high));
  }
  return fmt::format("[{}]", fmt::join(widened, ","));
}

}  // namespace

std::pair<std::int64_t, std::int64_t> RangeOfDimension(std::string_view dimension) {
  return {WholeNumber<std::int64_t>(dimension.substr(0, dimension.find('.'))).value_or(0),
          WholeNumber<std::int64_t>(dimension.substr(dimension.rfind('.') + 1)).value_or(0)};
}

void ShapeTracker::DescribeLayers(Model& model, const Describe& describe) const {
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    std::vector<TensorDescription>& tensors = model.layers[i].tensors;
    for (const std::uint32_t shapes : layers_[i].all) {
      std::vector<TensorDescription> more = describe(shapes);
      if (tensors.empty()) tensors = more;
      for (std::size_t k = 0; k < std::min(tensors.size(), more.size()); ++k) {
        if (tensors[k].role != more[k].role) continue;
        tensors[k].shape = WidenShape(tensors[k].shape, more[k].shape);
      }
    }
  }
}

void ShapeTracker::DescribeInferences(Model& model, const Describe& describe,
                                      bool (*depends_on_data)(std::string_view op)) const {
  const auto varies = [](const Layer& layer) {
    return std::any_of(layer.tensors.begin(), layer.tensors.end(), IsVaryingInput);
  };
  const auto first =
      std::find_if(model.layers.begin(), model.layers.end(), [&](const Layer& layer) {
        return !layer.parent && (varies(layer) || depends_on_data(layer.op));
      });
  if (first == model.layers.end() || !varies(*first)) return;
  for (std::size_t i = 0; i < of_executions_.size(); ++i) {
    const Execution& execution = model.executions[i];
    if (execution.layer != model.layers.IdOf(*first) || !execution.inference) continue;
    const std::vector<TensorDescription> tensors = describe(of_executions_[i]);
    std::vector<std::string_view> shapes;
    for (std::size_t k = 0; k < std::min(first->tensors.size(), tensors.size()); ++k) {
      if (IsVaryingInput(first->tensors[k])) shapes.emplace_back(tensors[k].shape);
    }
    model.inferences[execution.inference].input_shapes =
        model.text.Intern(fmt::format("{}", fmt::join(shapes, " ")));
  }
}

}  // namespace inferlap::chrome
