// Finds, for each layer of a report's network, the same layer in a capture's network.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "inferlap/model/model.hpp"

namespace inferlap::join {

// A network, and the model that it is in.
struct NetworkInModel {
  const Model& model;
  const Network& network;
};

struct LayerMatch {
  // The capture's layer by the index of the report's.
  std::unordered_map<std::uint32_t, LayerId> layers;
  std::string refusal;  // Why the networks are not the same, if they are not.
};

// Matches layers by their workloads' GUIDs, and those between two GUIDs by their order. `guids` has
// the GUIDs that the report gives, by the index of the layer.
LayerMatch FindCapturedLayers(const NetworkInModel& capture, const NetworkInModel& report,
                              const std::unordered_map<std::uint32_t, Guid>& guids);

}  // namespace inferlap::join
