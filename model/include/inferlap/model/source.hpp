// What a model file adds to a profile: the nodes behind each layer, true edges, and shapes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/model/work.hpp"

namespace inferlap {

namespace graph {
struct Graph;
}

enum class Origin : std::uint8_t {
  kUnknown,
  kByName,   // The layer's name points at its node.
  kByOrder,  // Its name tells nothing, but its operator and its place among the others do.
  kAdded,    // The runtime inserted it. Its edges follow from its shapes and from when it ran.
};

// "unknown", "name", "order" or "added".
std::string_view NameOf(Origin origin);

struct SourceNode {
  std::string name;
  std::string op;  // Empty if unknown.
};

struct LayerSource {
  Origin origin = Origin::kUnknown;
  std::vector<SourceNode> nodes;  // In the model's order. Several if the runtime fused them.
  Work work;
};

// How much of a network and of a model file matched.
struct ModelMatch {
  std::string file;
  // Layers, by their Origin.
  std::size_t by_name = 0;
  std::size_t by_order = 0;
  std::size_t added = 0;
  std::size_t unknown = 0;
  // The nodes of the sub-graphs that ran, apart from nodes that only work on constants and shapes.
  std::size_t nodes = 0;
  std::size_t nodes_in_layers = 0;
};

// Such as "55 layers matched by name" and "1 added by the runtime".
std::vector<std::string> Describe(const ModelMatch& match);

// Sets Network::match and Layer::source in each network that came from this model file, and fills
// in the edges, tensors, parameters and modules that the profile lacks. Throws Error if no network
// did.
Model JoinGraph(Model model, const graph::Graph& graph);

}  // namespace inferlap
