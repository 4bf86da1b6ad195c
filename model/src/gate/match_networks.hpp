// Finds the networks of one run among those of another. It does not try every pair, so its time
// grows only in proportion to the number of networks.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "gate/match_layers.hpp"

namespace inferlap::gate {

using NetworkKeys = std::span<const std::vector<LayerKey>>;

struct NetworkMatch {
  std::optional<std::size_t> network;  // Its position in the first list. None is used twice.
  Matches layers;
};

// Returns an entry for each network of the second list. Equal networks match in their order.
std::vector<NetworkMatch> MatchNetworks(NetworkKeys first, NetworkKeys second);

}  // namespace inferlap::gate
