// Checks that a model keeps the promises of model.hpp. Every importer's tests and fuzzers call it.
#pragma once

#include <optional>
#include <string>

#include "inferlap/model/model.hpp"

namespace inferlap {

// The first broken promise, in words. A fault here is the importer's, never the input's.
std::optional<std::string> FindFault(const Model& model);

}  // namespace inferlap
