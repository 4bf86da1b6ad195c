// Says how one runtime treats a model's graph. Each runtime has its rules in its folder in import/.
#pragma once

#include <string_view>

#include "graph/pairing.hpp"
#include "graph/sizes.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap {

namespace graph {

// Pairs the layers of a runtime that keeps the names of nodes or of their outputs, and that fuses
// activations.
void PairByName(Pairing& pairing);
// Counts only the bytes, and only if the profile describes every input and output of the layer.
Work WorkOfTensors(const Model& model, const Layer& layer, const Tensor* weights);

}  // namespace graph

struct GraphRules {
  // Says which nodes each layer stands for.
  void (*pair)(graph::Pairing& pairing) = graph::PairByName;
  // Works out a layer's work from the profile's own shapes. `weights` are those of the layer's node
  // in a model file, or null.
  Work (*work)(const Model& model, const Layer& layer,
               const graph::Tensor* weights) = graph::WorkOfTensors;
  // The part of a layer's name that is the name of a node, which may hold the path of its module.
  std::string_view (*node_name)(const Layer& layer) = [](const Layer& layer) {
    return std::string_view(layer.name);
  };
};

namespace graph {

const GraphRules& RulesOf(const Model& model);
// Returns "a/b" for "/a/b/Conv".
std::string ModuleOfName(std::string_view name);

}  // namespace graph
}  // namespace inferlap
