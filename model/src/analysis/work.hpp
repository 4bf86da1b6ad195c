// Adds each layer's work, and its rates, to a summary that has its times.
#pragma once

#include "inferlap/model/summary.hpp"

namespace inferlap {

void SummarizeWork(const Model& model, Summary& summary);

}  // namespace inferlap
