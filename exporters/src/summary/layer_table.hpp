// The table of a network's layers, for people.
#pragma once

#include <cstddef>

#include "inferlap/model/summary.hpp"
#include "text/prose.hpp"

namespace inferlap {

// The `top` costliest layers, each under the one that it runs inside.
void WriteLayerTable(const Model& model, const NetworkSummary& network, std::size_t top,
                     Prose& prose);

}  // namespace inferlap
