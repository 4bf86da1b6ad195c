// The part of the page's data that says why single inferences were slow.
#pragma once

#include "html/timeline_data.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap::html {

// Adds "explanations" and "inputShapes", for the inferences that `thinning` finds most interesting.
void AddExplanations(JsonWriter& json, const Model& model, const Summary& summary,
                     const Thinning& thinning, const LayerPositions& positions);

}  // namespace inferlap::html
