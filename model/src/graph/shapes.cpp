// Works out the shapes of an ONNX graph's inner tensors. It knows the common operators, and needs
// whole shapes: after an open dimension or any other operator, only what the file says is known.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "graph/has_word.hpp"
#include "graph/indexed_graph.hpp"
#include "graph/sizes.hpp"
#include "support/among.hpp"

namespace inferlap::graph {
namespace {

// No real dimension or parameter is nearly this large, and a product of three fits in 64 bits.
constexpr std::int64_t kLargestDimension = std::int64_t{1} << 20;

bool KeepsShape(std::string_view op) {
  return HasWord(
      "Abs BatchNormalization Cast Ceil Clip Cos DequantizeLinear Dropout DynamicQuantizeLinear "
      "Elu Erf Exp Floor Gelu GroupNormalization HardSigmoid HardSwish Hardmax Identity "
      "InstanceNormalization LRN LayerNormalization LeakyRelu Log LogSoftmax Mish Neg PRelu "
      "QuantizeLinear Reciprocal Relu Round Selu Sigmoid Sin Softmax Softplus Sqrt Tanh",
      op);
}

class NodeShapes {
 public:
  NodeShapes(const Graph& graph, const Node& node, const std::vector<TensorType>& types)
      : graph_(graph), node_(node), types_(types) {}

  [[nodiscard]] std::optional<Shape> FirstOutput() const {
    std::optional<Shape> input = Input(0);
    const std::string& op = node_.op;
    if (!input) return {};
    if (KeepsShape(op)) return input;
    if (Among(op, {"Add", "Sub", "Mul", "Div", "Pow", "Max", "Min", "Sum"})) return Broadcasted();
    if (Among(op, {"Conv", "ConvInteger", "QLinearConv"})) return Convolved(*input);
    if (op == "MaxPool" || op == "AveragePool")
      return AfterSlidingWindow(*input, Numbers("kernel_shape"));
    if (op == "GlobalAveragePool" || op == "GlobalMaxPool") return Pooled(*input);
    if (op == "MatMul") return Multiplied(*input);
    if (op == "Gemm") return OfGemm(*input);
    if (op == "Transpose") return Transposed(*input);
    if (op == "Flatten") return Flattened(*input);
    if (op == "Reshape") return Reshaped(*input);
    if (op == "Concat") return Concatenated(*input);
    if (op == "Resize") return Resized(*input);
    if (op == "Pad") return Padded(*input);
    if (Among(op, {"ReduceMean", "ReduceSum", "ReduceMax"}))
      return Reduced(*input, Number("keepdims", 1) != 0);
    if (op == "Squeeze" && !ListParameter("axes").empty()) return Reduced(*input, false);
    return {};
  }

  // The output's data type. It is empty if it does not follow from that of an input.
  [[nodiscard]] std::string DataType() const {
    if (Among(node_.op, {"Cast", "ConvInteger", "DynamicQuantizeLinear"})) return {};
    const std::size_t like = node_.op == "QuantizeLinear"     ? 2
                             : node_.op == "DequantizeLinear" ? 1
                                                              : 0;
    return Has(like) ? types_[node_.inputs[like]].data_type : "";
  }

 private:
  static bool IsUsable(const std::vector<std::int64_t>& numbers) {
    return std::all_of(numbers.begin(), numbers.end(), [](std::int64_t number) {
      return number > -kLargestDimension && number < kLargestDimension;
    });
  }

  [[nodiscard]] bool Has(std::size_t input) const {
    return input < node_.inputs.size() && node_.inputs[input] != kAbsent;
  }

  [[nodiscard]] std::optional<Shape> Input(std::size_t input) const {
    if (!Has(input)) return {};
    const std::optional<Shape>& shape = types_[node_.inputs[input]].shape;
    return shape && ElementsOf(*shape) && IsUsable(*shape) ? shape : std::nullopt;
  }

  [[nodiscard]] std::vector<double> Values(std::size_t input) const {
    if (!Has(input)) return {};
    const std::vector<double>& values = graph_.tensors[node_.inputs[input]].values;
    const auto is_small = [](double value) { return std::abs(value) < kLargestDimension; };
    return std::all_of(values.begin(), values.end(), is_small) ? values : std::vector<double>();
  }

  [[nodiscard]] Shape Integers(std::size_t input) const {
    Shape integers;
    for (const double value : Values(input)) integers.push_back(static_cast<std::int64_t>(value));
    return integers;
  }

  [[nodiscard]] Shape Numbers(std::string_view name) const {
    const Attribute* const attribute = node_.Find(name);
    return attribute != nullptr && IsUsable(attribute->numbers) ? attribute->numbers : Shape();
  }

  [[nodiscard]] std::int64_t Number(std::string_view name, std::int64_t usual,
                                    std::size_t at = 0) const {
    const Shape numbers = Numbers(name);
    return at < numbers.size() ? numbers[at] : usual;
  }

  // Newer operator sets moved lists such as the axes from an attribute to the second input.
  [[nodiscard]] Shape ListParameter(std::string_view name) const {
    return Has(1) ? Integers(1) : Numbers(name);
  }

  // A negative axis counts from the end.
  static std::optional<std::size_t> Axis(std::int64_t axis, std::size_t rank) {
    if (axis < 0) axis += static_cast<std::int64_t>(rank);
    return axis >= 0 && std::cmp_less(axis, rank) ? std::optional<std::size_t>(axis) : std::nullopt;
  }

  [[nodiscard]] std::optional<Shape> Broadcasted() const {
    std::optional<Shape> result = Shape();
    for (std::size_t i = 0; i < node_.inputs.size() && result; ++i) {
      result = Input(i) ? Broadcast(*result, *Input(i)) : std::nullopt;
    }
    return result;
  }

  [[nodiscard]] std::optional<Shape> AfterSlidingWindow(Shape shape, const Shape& window) const {
    if (window.empty() || shape.size() != window.size() + 2) return {};
    const Attribute* const padding = node_.Find("auto_pad");
    for (std::size_t i = 0; i < window.size(); ++i) {
      std::int64_t& size = shape[i + 2];
      const std::int64_t stride = Number("strides", 1, i);
      if (stride < 1) return {};
      if (padding != nullptr && padding->text.starts_with("SAME")) {
        size = (size + stride - 1) / stride;
        continue;
      }
      const std::int64_t last_start = size + Number("pads", 0, i) - 1;
      const std::int64_t room = last_start + Number("pads", 0, i + window.size()) -
                                (window[i] - 1) * Number("dilations", 1, i);
      if (room < 0) return {};
      size = room / stride + 1;
      // A window that hangs over the end counts, unless it would begin in the padding.
      if (Number("ceil_mode", 0) != 0 && room % stride != 0 && size * stride <= last_start) ++size;
    }
    return shape;
  }

  [[nodiscard]] std::optional<Shape> Convolved(Shape shape) const {
    const std::optional<Shape> weights = Input(node_.operands.weights);
    if (!weights || weights->size() < 3 || weights->size() != shape.size() ||
        Number("channels_last", 0) != 0) {
      return {};
    }
    shape[1] = weights->front();
    return AfterSlidingWindow(std::move(shape), {weights->begin() + 2, weights->end()});
  }

  static Shape Pooled(Shape shape) {
    for (std::size_t i = 2; i < shape.size(); ++i) shape[i] = 1;
    return shape;
  }

  [[nodiscard]] std::optional<Shape> Multiplied(const Shape& a) const {
    const std::optional<Shape> b = Input(1);
    if (!b || a.size() < 2 || b->size() < 2) return {};
    std::optional<Shape> result = Broadcast({a.begin(), a.end() - 2}, {b->begin(), b->end() - 2});
    if (result) result->insert(result->end(), {a.end()[-2], b->back()});
    return result;
  }

  [[nodiscard]] std::optional<Shape> OfGemm(const Shape& a) const {
    const std::optional<Shape> b = Input(1);
    if (!b || a.size() != 2 || b->size() != 2) return {};
    return Shape{a[Number("transA", 0) != 0 ? 1 : 0], (*b)[Number("transB", 0) != 0 ? 0 : 1]};
  }

  [[nodiscard]] std::optional<Shape> Transposed(const Shape& input) const {
    const Shape order = Numbers("perm");
    if (order.empty()) return Shape(input.rbegin(), input.rend());
    Shape shape;
    for (const std::int64_t from : order) {
      const std::optional<std::size_t> axis = Axis(from, input.size());
      if (!axis) return {};
      shape.push_back(input[*axis]);
    }
    return shape;
  }

  [[nodiscard]] std::optional<Shape> Flattened(const Shape& input) const {
    const std::optional<std::size_t> axis = Axis(Number("axis", 1), input.size());
    if (!axis) return {};
    const Count rows = ElementsOf(std::span(input).first(*axis));
    const Count columns = ElementsOf(std::span(input).subspan(*axis));
    if (!rows || !columns) return {};
    return Shape{static_cast<std::int64_t>(*rows), static_cast<std::int64_t>(*columns)};
  }

  // 0 keeps the input's size, and -1 takes what is left.
  [[nodiscard]] std::optional<Shape> Reshaped(const Shape& input) const {
    Shape shape = Integers(1);
    if (shape.empty()) return {};
    for (std::size_t i = 0; i < std::min(shape.size(), input.size()); ++i) {
      if (shape[i] == 0) shape[i] = input[i];
    }
    if (const auto open = std::find(shape.begin(), shape.end(), -1); open != shape.end()) {
      *open = 1;
      const std::uint64_t others = ElementsOf(shape).value_or(0);
      if (others == 0) return {};
      *open = static_cast<std::int64_t>(ElementsOf(input).value_or(0) / others);
    }
    return ElementsOf(shape) == ElementsOf(input) ? std::optional(shape) : std::nullopt;
  }

  [[nodiscard]] std::optional<Shape> Concatenated(Shape shape) const {
    const std::optional<std::size_t> axis = Axis(Number("axis", 0), shape.size());
    for (std::size_t i = 1; i < node_.inputs.size(); ++i) {
      const std::optional<Shape> next = Input(i);
      if (!axis || !next || next->size() != shape.size()) return {};
      shape[*axis] += (*next)[*axis];
    }
    return shape;
  }

  [[nodiscard]] std::optional<Shape> Resized(Shape shape) const {
    if (node_.Find("axes") != nullptr) return {};
    if (Shape sizes = Integers(3); sizes.size() == shape.size()) return sizes;
    const std::vector<double> scales = Values(node_.inputs.size() == 2 ? 1 : 2);
    if (scales.size() != shape.size()) return {};
    for (std::size_t i = 0; i < shape.size(); ++i) {
      shape[i] = static_cast<std::int64_t>(static_cast<double>(shape[i]) * scales[i]);
    }
    return shape;
  }

  [[nodiscard]] std::optional<Shape> Padded(Shape shape) const {
    const Shape pads = ListParameter("pads");
    if (Has(3) || pads.size() != 2 * shape.size()) return {};
    for (std::size_t i = 0; i < shape.size(); ++i) shape[i] += pads[i] + pads[i + shape.size()];
    return shape;
  }

  [[nodiscard]] std::optional<Shape> Reduced(Shape shape, bool keeps_dimensions) const {
    constexpr std::int64_t kDropped = -1;
    const Shape axes = ListParameter("axes");
    if (axes.empty()) return {};
    for (const std::int64_t each : axes) {
      const std::optional<std::size_t> axis = Axis(each, shape.size());
      if (!axis) return {};
      shape[*axis] = keeps_dimensions ? 1 : kDropped;
    }
    std::erase(shape, kDropped);
    return shape;
  }

  const Graph& graph_;
  const Node& node_;
  const std::vector<TensorType>& types_;
};

}  // namespace

std::vector<TensorType> InferShapes(const Graph& graph) {
  std::vector<TensorType> types;
  types.reserve(graph.tensors.size());
  for (const Tensor& tensor : graph.tensors) types.push_back({tensor.shape, tensor.data_type});
  if (graph.format != Format::kOnnx) return types;
  for (const Node& node : graph.nodes) {
    if (node.outputs.empty() || node.outputs.front() == kAbsent) continue;
    const NodeShapes shapes(graph, node, types);
    std::optional<Shape> shape = shapes.FirstOutput();
    TensorType& output = types[node.outputs.front()];
    if (output.data_type.empty() && (shape || KeepsShape(node.op)))
      output.data_type = shapes.DataType();
    if (shape) output.shape = std::move(shape);
  }
  return types;
}

}  // namespace inferlap::graph
