// The summary by module, as a tree.
#pragma once

#include <cstddef>

#include "inferlap/model/summary.hpp"
#include "text/prose.hpp"

namespace inferlap {

// The `top` costliest modules and those around them, in the order in which they run.
void WriteModuleTable(const Model& model, const Summary& summary, std::size_t top, Prose& prose);

}  // namespace inferlap
