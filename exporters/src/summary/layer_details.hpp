// What a summary says of work, of a model file and of single layers.
#pragma once

#include <span>

#include "inferlap/model/summary.hpp"
#include "summary/prose.hpp"
#include "text/json_writer.hpp"

namespace inferlap {

// The lines under a network's heading.
void WriteWorkFigures(const Model& model, const NetworkSummary& network, Prose& prose);
// All that is known of each of the `top` costliest of these layers, in the order of their ids.
void WriteLayerDetails(const Model& model, const Summary& summary, std::span<const LayerId> layers,
                       std::size_t top, Prose& prose);

void AddWork(JsonWriter& json, const Model& model, const LayerSummary& row);
void AddWork(JsonWriter& json, const Model& model, const NetworkSummary& network);

}  // namespace inferlap
