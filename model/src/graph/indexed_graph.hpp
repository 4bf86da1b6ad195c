// A model file's graph, with the indexes that are needed to find a profile's layers in it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "inferlap/decoder/graph/graph.hpp"

namespace inferlap::graph {

// A tensor's shape and data type, as the file gives them or as they follow from earlier tensors.
struct TensorType {
  std::optional<Shape> shape;
  std::string data_type;
};

// An ONNX file need not describe its inner tensors, so this works them out for common operators.
std::vector<TensorType> InferShapes(const Graph& graph);

struct IndexedGraph {
  explicit IndexedGraph(const Graph& whole);

  // These give the type or the shape of the tensor at that position of a node's inputs or outputs.
  // They give nothing if there is no such tensor.
  [[nodiscard]] const TensorType* TypeAt(const std::vector<TensorIndex>& list,
                                         std::size_t position) const;
  [[nodiscard]] std::optional<Shape> ShapeAt(const std::vector<TensorIndex>& list,
                                             std::size_t position) const;
  [[nodiscard]] bool IsConstant(TensorIndex tensor) const;

  const Graph& graph;
  std::vector<TensorType> types;  // One for each tensor.
  // These three have an entry for each node.
  std::vector<std::vector<NodeIndex>> before;  // The nodes that it reads from, all of lower index.
  std::vector<std::vector<NodeIndex>> after;   // The nodes that read from it.
  std::vector<bool> is_constant;  // It works only on constants and shapes, so it can be folded.

  std::unordered_map<std::string_view, std::vector<NodeIndex>> by_name;
  std::unordered_map<std::string_view, NodeIndex> by_output;
  std::map<std::pair<std::uint32_t, std::uint32_t>, NodeIndex> by_place;  // Sub-graph and index.
};

}  // namespace inferlap::graph
