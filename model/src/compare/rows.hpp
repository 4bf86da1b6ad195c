// Puts the layers that several profiles have in common in one row. It uses the gate's matching.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "inferlap/model/side_by_side.hpp"

namespace inferlap::compare {

using ComparedLayer = ComparedProfile::Layer;

struct LayerRow {
  std::vector<const ComparedLayer*> layers;  // One for each input, null where it has none.
  std::vector<bool>
      by_order;  // For each input, whether its layer was matched by order and not by name.
};

struct NetworkRows {
  std::string name;
  std::vector<LayerRow> rows;  // In the order in which they run.
};

std::vector<NetworkRows> MatchRows(std::span<const ComparedProfile> profiles);

// The layer that gives a row its name. It is the first with a name of its own, or else the first.
const ComparedLayer& NamingLayerOf(const LayerRow& row);

}  // namespace inferlap::compare
