// All the time in a model as a tree in which nothing counts twice: what a flame graph shows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "inferlap/model/model.hpp"

namespace inferlap {

struct TimeNode {
  std::string name;  // May repeat among siblings.
  Nanos self = 0;    // In total, without its parts. Saturates.
  std::vector<TimeNode> parts;
};

// Gives one tree for each network. Its parts are the layers, each with its kernels and the layers
// inside it, and then the overheads. Times are those of Model::CostOf, without the inferences
// numbered below `warmup`. A profile of averages gives one mean inference. Executions of no known
// network get one more tree at the end.
std::vector<TimeNode> BreakDownTime(const Model& model, std::uint32_t warmup = 0);

}  // namespace inferlap
