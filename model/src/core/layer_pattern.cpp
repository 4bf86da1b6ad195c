#include "inferlap/model/layer_pattern.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <functional>

#include "inferlap/decoder/error.hpp"

namespace inferlap {

std::vector<LayerId> FindLayers(const Model& model, const std::string& pattern) {
  const std::array<std::function<bool(const std::string&)>, 3> tests{
      [&](const std::string& name) { return name == pattern; },
      [&](const std::string& name) { return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0; },
      [&](const std::string& name) { return name.find(pattern) != std::string::npos; }};
  for (const auto& fits : tests) {
    std::vector<LayerId> found;
    const auto node_fits = [&](const SourceNode& node) { return fits(node.name); };
    for (const Layer& layer : model.layers) {
      if (fits(DisplayName(layer)) ||
          (layer.source && std::ranges::any_of(layer.source->nodes, node_fits))) {
        found.push_back(model.layers.IdOf(layer));
      }
    }
    if (!found.empty()) return found;
  }
  throw Error(fmt::format("{} has no layer like \"{}\". `inferlap summary --top 0` lists them all",
                          model.name, pattern));
}

}  // namespace inferlap
