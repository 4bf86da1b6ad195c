#include "gate/layer_differences.hpp"

#include <algorithm>
#include <string_view>
#include <tuple>
#include <utility>

#include "gate/match_layers.hpp"

namespace inferlap::gate {

std::vector<LayerChange> DifferencesOf(const LayerSample& before, const LayerSample& after) {
  // The history asks this of every layer in every build, and nearly always nothing differs.
  const auto facts = [](const LayerSample& layer) {
    return std::tie(layer.name, layer.op, layer.backend, layer.shapes, layer.data_types,
                    layer.kernels);
  };
  if (facts(before) == facts(after)) return {};

  std::vector<LayerChange> changes;
  const auto differ = [](std::string_view a, std::string_view b) {
    return !a.empty() && !b.empty() && a != b;
  };
  const LayerKey old_key = KeyOf(before);
  const LayerKey new_key = KeyOf(after);
  if (differ(old_key.name, new_key.name))
    changes.push_back({kNameDiffers, before.name, after.name});
  if (differ(old_key.op, new_key.op)) changes.push_back({"operator", before.op, after.op});
  for (const auto& [what, part] :
       {std::pair(kBackendDiffers, &LayerSample::backend),
        std::pair("shapes", &LayerSample::shapes), std::pair("type", &LayerSample::data_types),
        std::pair("kernels", &LayerSample::kernels)}) {
    if (differ(before.*part, after.*part)) changes.push_back({what, before.*part, after.*part});
  }
  return changes;
}

bool DoesOtherWork(std::span<const LayerChange> differences) {
  return std::ranges::any_of(
      differences, [](const LayerChange& difference) { return difference.what != kNameDiffers; });
}

}  // namespace inferlap::gate
