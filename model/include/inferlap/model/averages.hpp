// Profiles that hold only an average for each layer.
#pragma once

#include "inferlap/model/model.hpp"

namespace inferlap {

bool HasAverages(const Model& model);

// For outputs that need starts. Each network gets one inference, in which every layer runs once for
// its average time, end to end. Network::starts_are_placed and ::inferences_are say so.
Model WithMeanInference(Model model);

}  // namespace inferlap
