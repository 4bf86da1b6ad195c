// The hierarchy of a model: each layer's path, from metadata or from its name.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/model/breakdown.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap {

// Each layer's module, such as "encoder/layer.3/attention", cut to `depth` levels. Empty for a
// layer that is in none.
Table<std::string, Layer> ModulePaths(const Model& model, std::size_t depth = kDeepestModule);

// The first `depth` levels of a path.
std::string CutPath(std::string_view path, std::size_t depth);

// The fewest levels at which no module that could be divided takes over half of the time.
std::size_t FittingDepth(const Model& model, const Summary& summary);

// Adds the groups of a summary by module up into a tree.
std::vector<Module> ModuleTree(const Model& model, const Summary& summary);

// As BreakDownTime, with each network's layers under their modules.
std::vector<TimeNode> BreakDownTimeByModule(const Model& model, std::uint32_t warmup = 0);

}  // namespace inferlap
