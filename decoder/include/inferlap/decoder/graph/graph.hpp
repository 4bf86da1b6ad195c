// The nodes and tensors of a model file, without its weights.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/decoder/input.hpp"
#include "inferlap/decoder/limits.hpp"

namespace inferlap::graph {

// Positions in Graph::nodes and Graph::tensors.
using NodeIndex = std::uint32_t;
using TensorIndex = std::uint32_t;
inline constexpr std::uint32_t kAbsent = 0xFFFFFFFF;

using Shape = std::vector<std::int64_t>;  // A dimension that is left open is negative.

struct Tensor {
  std::string name;
  std::optional<Shape> shape;
  std::string data_type;
  std::string layout;
  bool is_constant = false;
  std::vector<double> values;  // Only of constants that are small enough to be shapes or axes.
  // Several only where each writes a part of it. All stand before the nodes that read it.
  std::vector<NodeIndex> makers;
};

struct Attribute {
  std::string name;
  std::string text;                   // As it is shown.
  std::vector<std::int64_t> numbers;  // Where it is one integer, or a list of them.
};

// How a node multiplies. For a convolution it is the order of the weights' dimensions: Outputs,
// Inputs of one group, and the Window.
enum class Form : std::uint8_t {
  kNone,
  kOIW,
  kOWI,
  kWIO,
  kDepthwise1WO,
  kTransposedIOW,
  kTransposedOWI,
  kTransposedWOI,
  kMatrix,          // The input's last two dimensions are the matrix.
  kFullyConnected,  // The weights are outputs by inputs, and the input is flattened to fit.
};

struct Operands {
  Form form = Form::kNone;
  std::uint8_t input = 0;  // Positions in Node::inputs.
  std::uint8_t weights = 1;
};

struct Node {
  std::string name;
  std::string op;
  std::vector<TensorIndex> inputs;  // kAbsent for an optional one that is left out.
  std::vector<TensorIndex> outputs;
  std::vector<Attribute> attributes;
  Operands operands;
  std::uint32_t subgraph = 0;
  std::uint32_t index = 0;     // Within its sub-graph.
  NodeIndex parent = kAbsent;  // The loop or branch that holds its sub-graph, where that is told.
  std::string module;          // From the file's metadata, with "/" between the levels.
  // In the description of a compiled engine:
  std::string kernel;
  std::vector<std::string> sources;  // The nodes of the model that it was built from.

  // Null if it has none of that name.
  [[nodiscard]] const Attribute* Find(std::string_view attribute) const;
};

enum class Format : std::uint8_t { kOnnx, kTflite, kEngine };

struct Graph {
  std::string name;  // Of the file, as the user gave it.
  Format format = Format::kOnnx;
  std::vector<Node> nodes;
  std::vector<Tensor> tensors;
  std::vector<TensorIndex> outputs;
};

// Recognises the format by its content. Throws Error, naming the file, if it is no model or is
// damaged. The weights of a plain file are never read, and those of any other are not kept.
Graph ReadGraph(const std::string& path, const Limits& limits = {});
Graph ReadGraph(Input& input);

// For ONNX's operators and the common extensions of them.
Operands OperandsOfOnnx(std::string_view op);

}  // namespace inferlap::graph
