// Names layers in patterns and in messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "inferlap/model/comparison.hpp"

namespace inferlap::gate {

// Sets each layer's `occurrence`, as LayerComparison describes it.
template <typename Layer>
void NumberRepeatedNames(std::vector<Layer>& layers) {
  std::unordered_map<std::string_view, std::uint32_t> counts;
  for (Layer& layer : layers) layer.occurrence = ++counts[layer.name];
  for (Layer& layer : layers) {
    if (counts[layer.name] == 1) layer.occurrence = 0;
  }
}

// Returns "relu #2", or only the name if the occurrence is 0.
std::string NumberedName(const std::string& name, std::uint32_t occurrence);

// Adds the network's name to `name` if the comparison has several networks.
std::string NameInNetwork(const Comparison& comparison, const NetworkComparison& network,
                          const std::string& name);

// Lists the layers at these positions, the longest first: "stem, head, pool and 2 more layers".
std::string ListLayers(const NetworkComparison& network, std::vector<std::size_t> layers);

}  // namespace inferlap::gate
