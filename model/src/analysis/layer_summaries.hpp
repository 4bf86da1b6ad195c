// The statistics of each layer, and its place in the ranking.
#pragma once

#include "analysis/counted.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap {

// The summary must hold the statistics of each network's inferences already.
void SummarizeLayers(const Model& model, const Counted& counted, Summary& summary);

}  // namespace inferlap
