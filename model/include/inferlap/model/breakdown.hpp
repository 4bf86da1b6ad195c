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

// One tree per network: its layers at Model::CostOf, each with its kernels and the layers inside
// it, then its overheads. A profile of averages gives one mean inference.
// Leaves out the inferences numbered below `warmup`. Executions of no known network get a last
// tree.
std::vector<TimeNode> BreakDownTime(const Model& model, std::uint32_t warmup = 0);

}  // namespace inferlap
