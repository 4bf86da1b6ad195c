#include "graph/indexed_graph.hpp"

#include <functional>

#include "support/among.hpp"
#include "support/sorting.hpp"

namespace inferlap::graph {

IndexedGraph::IndexedGraph(const Graph& whole)
    : graph(whole),
      types(InferShapes(whole)),
      before(whole.nodes.size()),
      after(whole.nodes.size()),
      is_constant(whole.nodes.size()) {
  for (NodeIndex index = 0; index < graph.nodes.size(); ++index) {
    const Node& node = graph.nodes[index];
    std::vector<NodeIndex>& makers = before[index];
    bool reads_only_constants = !node.inputs.empty();
    for (const TensorIndex input : node.inputs) {
      if (input == kAbsent) continue;
      reads_only_constants = reads_only_constants && IsConstant(input);
      for (const NodeIndex maker : graph.tensors[input].makers) {
        if (maker < index) makers.push_back(maker);
      }
    }
    SortUnique(makers, std::identity());
    for (const NodeIndex maker : makers) after[maker].push_back(index);
    is_constant[index] = reads_only_constants || Among(node.op, {"Shape", "Size", "SHAPE"});
    // A loop or a branch also reads whatever its body reads, so it is never constant.
    if (node.parent != kAbsent) is_constant[node.parent] = false;

    if (!node.name.empty()) by_name[node.name].push_back(index);
    by_place.emplace(std::pair(node.subgraph, node.index), index);
    for (const TensorIndex output : node.outputs) {
      if (output != kAbsent) by_output.emplace(graph.tensors[output].name, index);
    }
  }
}

const TensorType* IndexedGraph::TypeAt(const std::vector<TensorIndex>& list,
                                       std::size_t position) const {
  return position < list.size() && list[position] != kAbsent ? &types[list[position]] : nullptr;
}

std::optional<Shape> IndexedGraph::ShapeAt(const std::vector<TensorIndex>& list,
                                           std::size_t position) const {
  const TensorType* const type = TypeAt(list, position);
  return type != nullptr ? type->shape : std::nullopt;
}

bool IndexedGraph::IsConstant(TensorIndex tensor) const {
  const Tensor& described = graph.tensors[tensor];
  return described.makers.empty() ? described.is_constant : is_constant[described.makers.front()];
}

}  // namespace inferlap::graph
