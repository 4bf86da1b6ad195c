// Treats the nodes that a runtime fused into one layer as a unit, and finds the tensors that enter
// and leave them and the work that they do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/pairing.hpp"

namespace inferlap::graph {

struct Fused {
  // Its first convolution or matrix product, or else the node that it was recognised by.
  NodeIndex main = kAbsent;
  // The weights as they are stored, if the layer has just one product and its weights are constant.
  std::optional<Tensor> weights;
  std::vector<TensorDescription> tensors;
  Work work;
};

// The layer must have nodes.
Fused Fuse(const Pairing& pairing, Step step);

}  // namespace inferlap::graph
