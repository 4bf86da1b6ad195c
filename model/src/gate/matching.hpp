// Finds the layers of one network among those of another, by content and never by GUID.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "inferlap/model/gate.hpp"

namespace inferlap::gate {

using LayerList = std::span<const LayerSample* const>;
// For each layer of the second list, its position in the first. No position is used twice.
using Matches = std::vector<std::optional<std::size_t>>;

Matches MatchLayers(LayerList first, LayerList second);

// From 0, for networks that only happen to share a layer or two, to 1 where every layer matches.
double Likeness(const Matches& matches, std::size_t first_size);

}  // namespace inferlap::gate
