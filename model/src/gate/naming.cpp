#include "gate/naming.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inferlap/model/units.hpp"
#include "support/sorting.hpp"

namespace inferlap::gate {

std::string NumberedName(const std::string& name, std::uint32_t occurrence) {
  return occurrence == 0 ? name : fmt::format("{} #{}", name, occurrence);
}

std::string NameInNetwork(const Comparison& comparison, const NetworkComparison& network,
                          const std::string& name) {
  return comparison.networks.size() == 1 ? name : fmt::format("{} in {}", name, network.name);
}

std::string ListLayers(const NetworkComparison& network, std::vector<std::size_t> layers) {
  StableSort(layers, [&](std::size_t a, std::size_t b) {
    return network.layers[a].time.after.median > network.layers[b].time.after.median;
  });
  const std::size_t named = layers.size() <= 4 ? layers.size() : 3;
  std::string text;
  for (std::size_t i = 0; i < named; ++i) {
    if (i != 0) text += i + 1 == layers.size() ? " and " : ", ";
    text += DisplayName(network.layers[layers[i]]);
  }
  if (named < layers.size()) text += " and " + FormatCount(layers.size() - named, "more layer");
  return text;
}

}  // namespace inferlap::gate
