// Reads a whole input, of either kind, into a model.
#pragma once

#include <string>

#include "inferlap/decoder/input.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap {

struct LoadOptions {
  bool keep_records = false;  // See BuildOptions.
};

// Damage ends in Model::diagnostics. Throws Error, naming the input, if nothing can be read.
Model Load(Input& input, const LoadOptions& options = {});
Model Load(const std::string& path, const LoadOptions& options = {});

}  // namespace inferlap
