#include "graph/sizes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "support/among.hpp"

namespace inferlap::graph {
namespace {

// A larger count is not exact as a double, and most programs read JSON's numbers as doubles.
constexpr std::uint64_t kLargestCount = std::uint64_t{1} << 53;

Count BitsOf(std::string_view type) {
  static constexpr auto kBits = std::to_array<std::pair<std::string_view, int>>({
      {"float", 32},
      {"double", 64},
      {"Half", 16},
      {"bool", 8},
      {"Boolean", 8},
      {"int", 32},
      {"long int", 64},
      {"long", 64},
      {"long long", 64},
      {"short int", 16},
      {"signed char", 8},
      {"unsigned char", 8},
  });
  for (const auto& [name, bits] : kBits) {
    if (name == type) return bits;
  }
  // In every other name of a type, the first number is its width.
  std::uint64_t bits = 0;
  std::from_chars(type.data() + std::min(type.find_first_of("123456789"), type.size()),
                  type.data() + type.size(), bits);
  return bits >= 2 && bits <= 128 ? Count(bits) : std::nullopt;
}

Count Divided(Count whole, std::uint64_t part) {
  return whole && part > 0 && *whole % part == 0 ? Count(*whole / part) : std::nullopt;
}

std::optional<Product> MatrixProduct(const Shape& input, const Shape& output) {
  if (input.empty() || !ElementsOf(input)) return {};
  const std::uint64_t columns = output.empty() ? 1 : output.back();
  const Count rows = Divided(ElementsOf(output), columns);
  if (!rows) return {};
  std::int64_t depth = input.back();
  if (input.size() > 1 && output.size() >= input.size() && input.end()[-2] != output.end()[-2]) {
    if (input.back() != output.end()[-2]) return {};
    depth = input.end()[-2];  // The input is transposed.
  }
  return Product{ProductKind::kMatrix, *rows, columns, static_cast<std::uint64_t>(depth)};
}

// The positions of the outputs and of the inputs among the dimensions of the weights.
std::pair<std::size_t, std::size_t> AxesOfWeights(Form form, std::size_t rank) {
  switch (form) {
    case Form::kOWI:
    case Form::kTransposedOWI:
      return {0, rank - 1};
    case Form::kWIO:
      return {rank - 1, rank - 2};
    case Form::kDepthwise1WO:
      return {rank - 1, 0};
    case Form::kTransposedIOW:
      return {1, 0};
    case Form::kTransposedWOI:
      return {rank - 2, rank - 1};
    default:
      return {0, 1};
  }
}

ProductKind KindOfConvolution(Form form, const Product& product, const Shape& input,
                              const Shape& output) {
  if (form == Form::kFullyConnected) return ProductKind::kMatrix;
  if (form == Form::kDepthwise1WO) return ProductKind::kDepthwise;
  // Weights with their outputs first also serve runtimes that have moved the channels to the end.
  const bool channels_first =
      form == Form::kOIW && output.size() > 1 && std::cmp_equal(output[1], product.outputs);
  if (input.size() > 1 &&
      std::cmp_greater(channels_first ? input[1] : input.back(), product.inputs)) {
    return product.inputs == 1 ? ProductKind::kDepthwise : ProductKind::kGrouped;
  }
  return product.window == 1 ? ProductKind::kPointwise : ProductKind::kConvolution;
}

}  // namespace

Count Times(Count a, Count b) {
  if (!a || !b || (*b != 0 && *a > kLargestCount / *b)) return {};
  return *a * *b;
}

Count Plus(Count a, Count b) {
  return a && b && *a + *b <= kLargestCount ? Count(*a + *b) : std::nullopt;
}

Count ElementsOf(std::span<const std::int64_t> shape) {
  Count elements = 1;
  for (const std::int64_t size : shape) {
    elements =
        size < 0 || std::cmp_greater(size, kLargestCount) ? std::nullopt : Times(elements, size);
  }
  return elements;
}

std::optional<Shape> ParseShape(std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']') || text == "[..]") return {};
  text = text.substr(1, text.size() - 2);
  Shape shape;
  while (!text.empty()) {
    std::string_view size = text.substr(0, text.find(','));
    text.remove_prefix(std::min(size.size() + 1, text.size()));
    if (size.starts_with(' ')) size.remove_prefix(1);
    const char* const end = size.data() + size.size();
    const auto [stop, failure] = std::from_chars(size.data(), end, shape.emplace_back());
    if (failure != std::errc() || stop != end) shape.back() = -1;
  }
  return shape;
}

std::string ShapeInText(const Shape& shape) {
  std::string text = "[";
  for (const std::int64_t size : shape) {
    text += fmt::format("{}{}", text.size() > 1 ? "," : "", size < 0 ? "?" : fmt::to_string(size));
  }
  return text += ']';
}

std::optional<Shape> Broadcast(const Shape& a, const Shape& b) {
  if (a.size() < b.size()) return Broadcast(b, a);
  Shape result = a;
  for (std::size_t i = 0; i < b.size(); ++i) {
    std::int64_t& size = result[a.size() - b.size() + i];
    if (size != b[i] && size != 1 && b[i] != 1) return {};
    if (size == 1) size = b[i];
  }
  return result;
}

Count BytesOf(const std::optional<Shape>& shape, std::string_view data_type) {
  const Count bits = shape ? Times(ElementsOf(*shape), BitsOf(data_type)) : std::nullopt;
  return bits ? Count((*bits + 7) / 8) : std::nullopt;
}

Count BytesOf(const TensorDescription& tensor) {
  return BytesOf(ParseShape(tensor.shape), tensor.data_type);
}

bool PicksFromInput(std::string_view op) {
  return Among(op, {"Gather", "GatherND", "GatherElements", "Slice", "GATHER", "GATHER_ND", "SLICE",
                    "STRIDED_SLICE"});
}

const TensorDescription* FindTensor(const Layer& layer, std::string_view role,
                                    std::size_t position) {
  for (const TensorDescription& tensor : layer.tensors) {
    if (tensor.role.starts_with(role) && position-- == 0) return &tensor;
  }
  return nullptr;
}

std::optional<Shape> ShapeOf(const TensorDescription* tensor) {
  return tensor != nullptr ? ParseShape(tensor->shape) : std::nullopt;
}

std::optional<Product> ProductOf(Form form, const std::optional<Shape>& input,
                                 const std::optional<Shape>& weights,
                                 const std::optional<Shape>& output) {
  if (form == Form::kMatrix) return input && output ? MatrixProduct(*input, *output) : std::nullopt;
  const std::size_t least_rank = form == Form::kFullyConnected ? 2 : 3;
  if (form == Form::kNone || !input || !weights || weights->size() < least_rank ||
      ElementsOf(*weights).value_or(0) == 0) {
    return {};
  }
  const auto [outputs_at, inputs_at] = AxesOfWeights(form, weights->size());
  Product product{.outputs = static_cast<std::uint64_t>((*weights)[outputs_at]),
                  .inputs = static_cast<std::uint64_t>((*weights)[inputs_at])};
  product.window = *ElementsOf(*weights) / product.outputs / product.inputs;
  Count positions;
  if (form == Form::kTransposedIOW || form == Form::kTransposedOWI ||
      form == Form::kTransposedWOI) {
    product.kind = ProductKind::kTransposed;
    positions = Divided(ElementsOf(*input), product.inputs);
  } else if (output) {
    product.kind = KindOfConvolution(form, product, *input, *output);
    positions = Divided(ElementsOf(*output), product.outputs);
  }
  if (!positions) return {};
  product.positions = *positions;
  return product;
}

void SetProduct(Work& work, const std::optional<Product>& product) {
  work.multiplies = true;
  if (!product) return;
  work.macs =
      Times(Times(product->positions, product->outputs), Times(product->inputs, product->window));
  if (work.macs) work.product = product;
}

}  // namespace inferlap::graph
