// A model file's graph, with what every join looks up in it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "inferlap/decoder/graph/graph.hpp"

namespace inferlap::graph {

// A tensor's shape and type, as the file gives them or as they follow from those before.
struct Typed {
  std::optional<Shape> shape;
  std::string data_type;
};

// An ONNX file need not describe its inner tensors, so this works them out for common operators.
std::vector<Typed> InferShapes(const Graph& graph);

struct Outline {
  explicit Outline(const Graph& whole);

  // The tensor at that position of a list, or null. It has the shape that was inferred.
  [[nodiscard]] const Typed* TypeAt(const std::vector<TensorIndex>& list,
                                    std::size_t position) const;
  [[nodiscard]] std::optional<Shape> ShapeAt(const std::vector<TensorIndex>& list,
                                             std::size_t position) const;
  [[nodiscard]] bool IsConstant(TensorIndex tensor) const;

  const Graph& graph;
  std::vector<Typed> types;  // By tensor.
  // By node.
  std::vector<std::vector<NodeIndex>> before;  // Those that it reads from. All have lower indexes.
  std::vector<std::vector<NodeIndex>> after;
  std::vector<bool> is_constant;  // It works only on constants and shapes, so it can be folded.

  std::unordered_map<std::string_view, std::vector<NodeIndex>> by_name;
  std::unordered_map<std::string_view, NodeIndex> by_output;
  std::map<std::pair<std::uint32_t, std::uint32_t>, NodeIndex> by_place;  // Sub-graph and index.
};

}  // namespace inferlap::graph
