// The timeline's part of the page's data: rows of spans that do not overlap, and counters.
#pragma once

#include <cstdint>

#include "inferlap/model/model.hpp"
#include "inferlap/model/thinning.hpp"
#include "text/json_writer.hpp"

namespace inferlap::html {

// The page names a layer by its network and its position there.
using LayerPositions = Table<std::uint32_t, Layer>;

// Writes the members of the object "timeline".
void WriteTimeline(JsonWriter& json, const Model& model, const Thinning& thinning,
                   const LayerPositions& positions);

}  // namespace inferlap::html
