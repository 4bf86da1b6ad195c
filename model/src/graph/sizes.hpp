// Arithmetic on shapes. A result is empty if a dimension is unknown, or if it is too large to
// count.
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

// Reads a shape such as "[1,3,224,224]". A range such as "16..256" is an unknown dimension.
std::optional<Shape> ParseShape(std::string_view text);
// An unknown dimension is written as "?".
std::string ShapeInText(const Shape& shape);
std::optional<Shape> Broadcast(const Shape& a, const Shape& b);

// The type may be in any runtime's words: "float", "QAsymmU8", "long int".
Count BytesOf(const std::optional<Shape>& shape, std::string_view data_type);
Count BytesOf(const TensorDescription& tensor);
// Whether the operator picks from its first input, and so reads only as much of it as it writes.
bool PicksFromInput(std::string_view op);

// Of the layer's tensors whose role begins with `role`, returns the one at `position`, or null.
const TensorDescription* FindTensor(const Layer& layer, std::string_view role,
                                    std::size_t position);
std::optional<Shape> ShapeOf(const TensorDescription* tensor);

// A matrix product needs no weights, and a transposed convolution no output.
std::optional<Product> ProductOf(Form form, const std::optional<Shape>& input,
                                 const std::optional<Shape>& weights,
                                 const std::optional<Shape>& output);
// Sets the work's product, and the multiply-accumulates that follow from it.
void SetProduct(Work& work, const std::optional<Product>& product);

}  // namespace inferlap::graph
