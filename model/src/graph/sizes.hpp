// Arithmetic on shapes. Whatever is unknown, open or too large to count gives nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "inferlap/decoder/graph/graph.hpp"
#include "inferlap/model/model.hpp"
#include "inferlap/model/work.hpp"

namespace inferlap::graph {

using Count = std::optional<std::uint64_t>;

Count Times(Count a, Count b);
Count Plus(Count a, Count b);
Count ElementsOf(std::span<const std::int64_t> shape);

// From "[1,3,224,224]". A range such as "16..256" is an open dimension.
std::optional<Shape> ParseShape(std::string_view text);
// An open dimension is "?".
std::string ShapeInText(const Shape& shape);
std::optional<Shape> Broadcast(const Shape& a, const Shape& b);

// The type may be in any runtime's words: "float", "QAsymmU8", "long int".
Count BytesOf(const std::optional<Shape>& shape, std::string_view data_type);
Count BytesOf(const TensorDescription& tensor);
// Whether the operator picks from its first input, and so reads only as much of it as it writes.
bool PicksFromInput(std::string_view op);

// The layer's `position`-th tensor of those whose role begins so, or null.
const TensorDescription* FindTensor(const Layer& layer, std::string_view role,
                                    std::size_t position);
std::optional<Shape> ShapeOf(const TensorDescription* tensor);

// A matrix product needs no weights, and a transposed convolution no output.
std::optional<Product> ProductOf(Form form, const std::optional<Shape>& input,
                                 const std::optional<Shape>& weights,
                                 const std::optional<Shape>& output);
// Also sets the multiply-accumulates.
void SetProduct(Work& work, const std::optional<Product>& product);

}  // namespace inferlap::graph
