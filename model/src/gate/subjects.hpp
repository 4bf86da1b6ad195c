// How the gate's messages name what they are about.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "inferlap/model/comparison.hpp"

namespace inferlap::gate {

// `name`, with its network where there are several.
std::string Subject(const Comparison& comparison, const NetworkComparison& network,
                    const std::string& name);

// "stem, head, pool and 2 more layers", the longest first. `layers` are positions.
std::string ListLayers(const NetworkComparison& network, std::vector<std::size_t> layers);

}  // namespace inferlap::gate
