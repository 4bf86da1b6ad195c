// Finds the layers of one network among those of another. It goes by names, operators and order,
// because a layer's id differs from one run to the next.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "inferlap/model/gate.hpp"

namespace inferlap::gate {

// What a layer is recognised by. It points into the sample that it was made from.
struct LayerKey {
  std::string_view name;  // Its stable name. Empty if it has none, or only a generated one.
  std::string_view op;    // Its CommonOperator. Empty if unknown.
  double log_time = 0;

  // The name if there is one, and otherwise the operator.
  [[nodiscard]] std::string_view Identity() const { return name.empty() ? op : name; }
};

LayerKey KeyOf(const LayerSample& layer);

using LayerKeys = std::span<const LayerKey>;  // In the order in which the layers run.
// Gives each layer of the second list its position in the first, if it has one. No position is used
// twice.
using Matches = std::vector<std::optional<std::size_t>>;

struct Matching {
  Matches matches;
  // It is 0 for networks that only happen to share a layer or two, and 1 if every layer matches.
  double likeness = 0;
};

Matching MatchLayers(LayerKeys first, LayerKeys second);

}  // namespace inferlap::gate
