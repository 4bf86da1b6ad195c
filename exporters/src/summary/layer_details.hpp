// All that a summary knows of single layers, for people.
#pragma once

#include <span>

#include "inferlap/model/summary.hpp"
#include "text/prose.hpp"

namespace inferlap {

// All that is known of each of the `top` costliest of these layers, in the order of their ids.
void WriteLayerDetails(const Model& model, const Summary& summary, std::span<const LayerId> layers,
                       std::size_t top, Prose& prose);

}  // namespace inferlap
