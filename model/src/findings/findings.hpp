// Says what is wrong with the timings. A healthy run gets no finding.
#pragma once

#include <vector>

#include "inferlap/model/model.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap {

// Works from the statistics in `summary`, and visits the executions of only a few inferences.
std::vector<Finding> FindFindings(const Model& model, const Summary& summary);

}  // namespace inferlap
