// A network as layers that name their inputs.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "inferlap/runtime/operators.hpp"
#include "inferlap/runtime/tensor.hpp"

namespace inferlap::runtime {

// What a layer says of its output. All that it leaves out is inferred.
struct DeclaredOutput {
  std::optional<Quantization> quantization;
  std::optional<Shape> shape;    // Only checked.
  std::optional<DataType> type;  // Only checked.
};

struct Layer {
  std::string name;
  Operator op;
  std::vector<std::size_t> inputs;  // Positions in Graph::layers, earlier or later.
  DeclaredOutput output;
};

// Its Input and Output layers, in this order, are the tensors that a run takes and gives.
struct Graph {
  std::vector<Layer> layers;

  // Returns the layer's position.
  std::size_t Add(std::string name, Operator op, std::vector<std::size_t> inputs = {},
                  const DeclaredOutput& output = {}) {
    layers.push_back({std::move(name), std::move(op), std::move(inputs), output});
    return layers.size() - 1;
  }
};

// The layers' positions, each after its inputs, and otherwise as in the graph. Throws Error, naming
// the layers, on a cycle or an input that does not exist.
std::vector<std::size_t> TopologicalOrder(const Graph& graph);

}  // namespace inferlap::runtime
