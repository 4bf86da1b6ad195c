// Several runs of one build as one model, for statistics over all of them.
#pragma once

#include "inferlap/model/model.hpp"

namespace inferlap {

// Adds a run to those pooled so far. Inferences keep their numbers and their clocks, so each run
// has its own warm-up, and Network::inferences is by number. The result is for Summarize, and has
// no timeline. Throws Error if the run has other layers.
Model Pool(Model pooled, const Model& run);

}  // namespace inferlap
