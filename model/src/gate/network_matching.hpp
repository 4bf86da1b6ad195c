// Finds the networks of one run among those of another, in time that grows with their size alone.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "gate/matching.hpp"

namespace inferlap::gate {

using NetworkKeys = std::span<const std::vector<LayerKey>>;

struct NetworkMatch {
  std::optional<std::size_t> network;  // Its position in the first list. None is used twice.
  Matches layers;
};

// Has an entry for each network of the second list. Networks that are alike match in order.
std::vector<NetworkMatch> MatchNetworks(NetworkKeys first, NetworkKeys second);

}  // namespace inferlap::gate
