// The edges between layers that follow from those between their nodes.
#pragma once

#include <vector>

#include "graph/pairing.hpp"

namespace inferlap::graph {

// For each layer, those that it reads from. A layer that the runtime added is put on the edge that
// fits its shapes best, and of those on the nearest.
std::vector<std::vector<Step>> FindEdges(const Pairing& pairing);

}  // namespace inferlap::graph
