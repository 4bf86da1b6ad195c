// Finds layers by what a user types.
#pragma once

#include <string>
#include <vector>

#include "inferlap/model/model.hpp"

namespace inferlap {

// Looks at the names of layers and of their nodes. It takes those that equal the pattern, or else
// those that fit it as in a shell, or else those that hold it. Throws Error if there are none.
std::vector<LayerId> FindLayers(const Model& model, const std::string& pattern);

}  // namespace inferlap
