// The work of PyTorch's operators. A trace has only the shapes of inputs, so each output's is
// worked out here, for the operators where that is certain.
#include <fmt/format.h>

#include <algorithm>

#include "graph/rules.hpp"
#include "import/pytorch/pytorch.hpp"

namespace inferlap::pytorch {
namespace graph_rules {
namespace {

using namespace graph;

class OperatorWork {
 public:
  OperatorWork(const Model& model, const Layer& layer)
      : model_(model), layer_(layer), op_(layer.op) {
    if (op_.starts_with("aten::")) op_.remove_prefix(op_.rfind(':') + 1);
    if (op_.ends_with('_')) op_.remove_suffix(1);  // It works in place.
  }

  Work Find() && {
    if (!layer_.tensors.empty()) work_.data_type = layer_.tensors.front().data_type;
    const std::optional<Shape> output = FindOutput();
    if (!output) return std::move(work_);
    work_.bytes = BytesOf(output, work_.data_type);
    for (const TensorDescription& tensor : layer_.tensors) {
      TensorDescription typed = tensor;
      if (typed.data_type.empty()) typed.data_type = work_.data_type;
      work_.bytes = Plus(work_.bytes, BytesOf(typed));
    }
    return std::move(work_);
  }

 private:
  [[nodiscard]] std::optional<Shape> Argument(std::size_t position) const {
    const std::string role = fmt::format("Input {}", position);
    const auto found =
        std::find_if(layer_.tensors.begin(), layer_.tensors.end(),
                     [&](const TensorDescription& tensor) { return tensor.role == role; });
    if (found == layer_.tensors.end()) return {};
    const std::optional<Shape> shape = ParseShape(found->shape);
    return shape && ElementsOf(*shape) ? shape : std::nullopt;
  }

  [[nodiscard]] std::string_view Parameter(std::string_view key) const {
    for (const Property& property : layer_.properties) {
      if (model_.text[property.key] == key) return model_.text[property.value];
    }
    return {};
  }

  // One value stands for every dimension.
  [[nodiscard]] std::optional<std::int64_t> Setting(std::string_view key,
                                                    std::size_t dimension) const {
    constexpr std::int64_t kLargest = 1 << 10;
    const Shape values = ParseShape(Parameter(key)).value_or(Shape());
    if (values.empty()) return {};
    const std::int64_t value = values[std::min(dimension, values.size() - 1)];
    return value >= 0 && value <= kLargest ? std::optional(value) : std::nullopt;
  }

  [[nodiscard]] std::optional<Shape> Convolved(Shape shape, const Shape& weights) const {
    shape[1] = weights[0];
    for (std::size_t i = 2; i < shape.size(); ++i) {
      const auto stride = Setting("stride", i - 2);
      const auto padding = Setting("padding", i - 2);
      const auto dilation = Setting("dilation", i - 2);
      if (stride.value_or(0) == 0 || !padding || !dilation) return {};
      const std::int64_t room = shape[i] + 2 * *padding - *dilation * (weights[i] - 1) - 1;
      if (room < 0) return {};
      shape[i] = room / *stride + 1;
    }
    return shape;
  }

  std::optional<Shape> Convolution() {
    work_.multiplies = true;
    const std::optional<Shape> input = Argument(0);
    const std::optional<Shape> weights = Argument(1);
    if (!input || !weights || input->size() < 3 || input->size() != weights->size()) return {};
    const bool is_transposed =
        op_.starts_with("conv_transpose") || Parameter("transposed") == "True";
    const std::optional<Shape> output = is_transposed ? std::nullopt : Convolved(*input, *weights);
    SetProduct(work_, ProductOf(is_transposed ? Form::kTransposedIOW : Form::kOIW, input, weights,
                                output));
    return output;
  }

  std::optional<Shape> Multiplied(const std::optional<Shape>& a, const std::optional<Shape>& b) {
    work_.multiplies = true;
    if (!a || !b || a->empty() || b->size() < 2) return {};
    const Shape left = a->size() == 1 ? Shape{1, a->front()} : *a;
    std::optional<Shape> output =
        Broadcast({left.begin(), left.end() - 2}, {b->begin(), b->end() - 2});
    if (!output) return {};
    output->insert(output->end(), {left.end()[-2], b->back()});
    SetProduct(work_, ProductOf(Form::kMatrix, left, b, output));
    return output;
  }

  // Each query meets each key, and then weighs each value.
  std::optional<Shape> Attention() {
    work_.multiplies = true;
    std::optional<Shape> query = Argument(0);
    const std::optional<Shape> value = Argument(2);
    if (!query || !value || query->size() < 2 || value->size() < 2) return {};
    const Count rows = ElementsOf(std::span(*query).first(query->size() - 1));
    if (!rows) return {};
    SetProduct(work_,
               Product{ProductKind::kAttention, *rows, static_cast<std::uint64_t>(value->end()[-2]),
                       static_cast<std::uint64_t>(query->back() + value->back())});
    query->back() = value->back();
    return query;
  }

  // The fast path of nn.TransformerEncoderLayer and nn.MultiheadAttention: every matrix among the
  // arguments is applied to every token, and attention comes on top.
  std::optional<Shape> WholeBlock() {
    work_.multiplies = true;
    std::optional<Shape> input = Argument(0);
    const std::optional<Shape> keys = op_ == "_native_multi_head_attention" ? Argument(1) : input;
    if (!input || input->size() != 3 || keys != input) return {};
    Count of_token = Times(Times(2, (*input)[1]), (*input)[2]);
    const bool is_layer = op_ == "_transformer_encoder_layer_fwd";
    for (const std::size_t position : is_layer ? std::vector{3, 5, 14, 16} : std::vector{5, 7}) {
      const std::optional<Shape> matrix = Argument(position);
      of_token = matrix && matrix->size() == 2 ? Plus(of_token, ElementsOf(*matrix)) : std::nullopt;
    }
    work_.macs = Times(of_token, Times((*input)[0], (*input)[1]));
    return input;
  }

  std::optional<Shape> FindOutput() {
    if (HasWord("conv1d conv2d conv3d convolution _convolution conv_transpose1d conv_transpose2d "
                "conv_transpose3d",
                op_)) {
      return Convolution();
    }
    if (HasWord("matmul mm bmm", op_)) return Multiplied(Argument(0), Argument(1));
    if (HasWord("addmm baddbmm", op_)) return Multiplied(Argument(1), Argument(2));
    if (op_ == "linear") {
      const Shape weights = Argument(1).value_or(Shape());
      return Multiplied(Argument(0), Shape(weights.rbegin(), weights.rend()));
    }
    if (op_ == "scaled_dot_product_attention") return Attention();
    if (HasWord("_transformer_encoder_layer_fwd _native_multi_head_attention", op_))
      return WholeBlock();
    if (HasWord("add sub mul div", op_) && Argument(0)) {
      return Broadcast(*Argument(0), Argument(1).value_or(Shape()));
    }
    const bool keeps_shape = HasWord(
        "relu relu6 leaky_relu gelu silu sigmoid tanh hardtanh hardswish hardsigmoid clamp "
        "clamp_min "
        "softmax log_softmax batch_norm layer_norm group_norm instance_norm rms_norm clone exp "
        "sqrt rsqrt",
        op_);
    return keeps_shape ? Argument(0) : std::nullopt;
  }

  const Model& model_;
  const Layer& layer_;
  std::string_view op_;
  Work work_;
};

}  // namespace
}  // namespace graph_rules

const GraphRules kGraphRules{
    .work =
        [](const Model& model, const Layer& layer, const graph::Tensor* /*weights*/) {
          return graph_rules::OperatorWork(model, layer).Find();
        },
    // The importer knows each layer's module, and names are only made from it.
    .node_name = [](const Layer& /*layer*/) { return std::string_view(); },
};

}  // namespace inferlap::pytorch
