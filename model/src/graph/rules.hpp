// How one runtime treats a model's graph. Each has its own in its folder under import/.
#pragma once

#include <string_view>

#include "graph/pairing.hpp"
#include "graph/sizes.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap {

namespace graph {

// For a runtime that keeps the names of nodes or of their outputs, and fuses activations.
void PairByName(Pairing& pairing);
// Only the bytes, and only if every tensor is described, outputs too.
Work WorkOfTensors(const Model& model, const Layer& layer, const Tensor* weights);

}  // namespace graph

struct GraphRules {
  // Says which nodes each layer stands for.
  void (*pair)(graph::Pairing& pairing) = graph::PairByName;
  // From the profile's own shapes. `weights` are those of the layer's node in a model file, or
  // null.
  Work (*work)(const Model& model, const Layer& layer,
               const graph::Tensor* weights) = graph::WorkOfTensors;
  // The part of a layer's name that is the name of a node, which may hold the path of its module.
  std::string_view (*node_name)(const Layer& layer) = [](const Layer& layer) {
    return std::string_view(layer.name);
  };
};

namespace graph {

const GraphRules& RulesOf(const Model& model);
// "a/b" for "/a/b/Conv".
std::string ModuleOfName(std::string_view name);

}  // namespace graph
}  // namespace inferlap
