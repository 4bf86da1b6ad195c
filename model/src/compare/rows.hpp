// Lines up the layers of several profiles, with the gate's matching.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "inferlap/model/side_by_side.hpp"

namespace inferlap::compare {

using Outlined = ProfileOutline::Layer;

struct LayerRow {
  std::vector<const Outlined*> layers;  // One for each input, null where it has none.
  std::vector<bool> by_order;
};

struct NetworkRows {
  std::string name;
  std::vector<LayerRow> rows;  // In the order in which they run.
};

std::vector<NetworkRows> LineUpLayers(std::span<const ProfileOutline> profiles);

// The layer that gives a row its name: the first with a name of its own, or else the first.
const Outlined& NamesakeOf(const LayerRow& row);

}  // namespace inferlap::compare
