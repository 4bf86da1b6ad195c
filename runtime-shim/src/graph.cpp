#include "inferlap/runtime/graph.hpp"

#include <algorithm>

#include "refuse.hpp"

namespace inferlap::runtime {
namespace {

// A layer whose inputs are being placed. Each on the path is an input of the one before it.
struct PathStep {
  std::size_t layer = 0;
  std::size_t next_input = 0;
};

// The last layer of the path takes `first`, which is on the path too.
[[noreturn]] void RefuseCycle(const Graph& graph, const std::vector<PathStep>& path,
                              std::size_t first) {
  constexpr std::size_t kShown = 8;
  const std::string& name = graph.layers[first].name;
  std::string route = name;
  std::size_t length = 0;
  for (auto step = path.rbegin(); step->layer != first; ++step) {
    if (++length < kShown) route += " -> " + graph.layers[step->layer].name;
    if (length == kShown) route += " -> ...";
  }
  Refuse("layer \"{}\": it is part of a cycle: {} -> {}", name, route, name);
}

}  // namespace

std::vector<std::size_t> TopologicalOrder(const Graph& graph) {
  enum class Mark : std::uint8_t { kUnseen, kOnPath, kPlaced };
  std::vector<Mark> marks(graph.layers.size(), Mark::kUnseen);
  std::vector<std::size_t> order;
  std::vector<PathStep> path;
  const auto enter = [&](std::size_t layer) {
    if (marks[layer] == Mark::kOnPath) RefuseCycle(graph, path, layer);
    if (marks[layer] == Mark::kPlaced) return;
    marks[layer] = Mark::kOnPath;
    path.push_back({layer});
  };
  for (std::size_t root = 0; root < marks.size(); ++root) {
    enter(root);
    while (!path.empty()) {
      PathStep& step = path.back();
      const Layer& layer = graph.layers[step.layer];
      if (step.next_input == layer.inputs.size()) {
        marks[step.layer] = Mark::kPlaced;
        order.push_back(step.layer);
        path.pop_back();
        continue;
      }
      const std::size_t input = layer.inputs[step.next_input++];
      if (input >= marks.size()) {
        Refuse("layer \"{}\": its input, layer {}, does not exist", layer.name, input);
      }
      enter(input);
    }
  }
  return order;
}

}  // namespace inferlap::runtime
