// The nodes of one layer, taken as one: the tensors that enter and leave them, and their work.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/pairing.hpp"

namespace inferlap::graph {

struct Fused {
  NodeIndex main = kAbsent;       // Its first product, or else the node that it was recognised by.
  std::optional<Tensor> weights;  // Of its only product, as they are stored, if they are constant.
  std::vector<TensorDescription> tensors;
  Work work;
};

// The layer must have nodes.
Fused Fuse(const Pairing& pairing, Step step);

}  // namespace inferlap::graph
