// Works out the edges between a profile's layers from the edges between their nodes.
#pragma once

#include <vector>

#include "graph/pairing.hpp"

namespace inferlap::graph {

// Returns, for each layer, the layers that it reads from. A layer that the runtime added has no
// nodes, so it is put on the nearest of the edges that fit its shapes best.
std::vector<std::vector<Step>> FindEdges(const Pairing& pairing);

}  // namespace inferlap::graph
