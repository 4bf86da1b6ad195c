// Networks, their layers and connections, and the order of the layers.
#include <fmt/format.h>

#include <tuple>

#include "import/armnn/fullest_inference.hpp"
#include "import/armnn/timeline/steps.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap::timeline {
namespace {

void AddLayer(Stream& stream, Relations& relations, Node& node) {
  if (node.row != NodeId::kNone || !node.Owner()) return;
  Model& model = stream.model;
  const NetworkId network = RowOf<Network>(stream, node.Owner(), Kind::kNetwork);
  const LayerId id = model.layers.Add({node.guid, network, std::string(model.text[node.name]),
                                       std::string(model.text[node.backend])});
  Layer& layer = model.layers[id];
  layer.name_is_generated = layer.name_is_placeholder = layer.name == "<Unnamed>";
  node.row = id.index;
  model.networks[network].layers.push_back(id);
  NetworkGuids& guids = relations.networks[node.Owner()];
  guids.lowest_layer = std::min(guids.lowest_layer, node.guid);
  ++guids.layers;
}

void AddProperties(Stream& stream, Relations& relations) {
  Model& model = stream.model;
  // A declaration that is sent again repeats its properties.
  SortUnique(relations.properties, [&](const auto& entry) {
    return std::tuple(entry.first, model.text[entry.second.key], model.text[entry.second.value]);
  });
  for (const auto& [node, property] : relations.properties) {
    if (const NetworkId network = RowOf<Network>(stream, node, Kind::kNetwork)) {
      model.networks[network].properties.push_back(property);
    } else if (const LayerId layer = RowOf<Layer>(stream, node, Kind::kLayer)) {
      if (model.text[property.key] == "operator") {
        model.layers[layer].op = model.text[property.value];
      } else {
        model.layers[layer].properties.push_back(property);
      }
    }
  }
}

void AddConnections(Stream& stream, Relations& relations) {
  Table<Layer>& layers = stream.model.layers;
  GuidMap<bool> seen;
  for (const Retention& edge : relations.connections) {
    const LayerId from = RowOf<Layer>(stream, edge.head, Kind::kLayer);
    const LayerId to = RowOf<Layer>(stream, edge.tail, Kind::kLayer);
    const Guid pair = Guid{from.index} << 32 | to.index;
    if (!from || !to || seen.Find(pair) != nullptr) continue;
    seen.Insert(pair, true);
    if (layers[from].network == layers[to].network) layers[to].inputs.push_back(from);
  }
}

// Every other layer of Arm NN's both takes a tensor and gives one.
void MarkEndpoints(Model& model, std::size_t first_layer) {
  const std::span layers = std::span(model.layers).subspan(first_layer);
  for (Layer& layer : layers) layer.is_endpoint = true;
  for (const Layer& layer : layers) {
    for (const LayerId input : layer.inputs) {
      if (!model.layers[input].inputs.empty()) model.layers[input].is_endpoint = false;
    }
  }
}

// Walks the inputs depth first, on a stack of its own because a chain may be a million long.
void BreakConnectionCycles(Stream& stream, std::size_t first_layer) {
  enum class Mark : std::uint8_t { kNew, kOnPath, kDone };
  Table<Layer>& layers = stream.model.layers;
  std::vector<Mark> marks(layers.size() - first_layer);
  std::vector<std::pair<std::size_t, std::size_t>> path;  // A layer, and its next input.
  for (std::size_t root = layers.size(); root-- > first_layer;) {
    if (marks[root - first_layer] == Mark::kNew) path.emplace_back(root, 0);
    while (!path.empty()) {
      const auto [at, next] = path.back();
      Layer& layer = layers[at];
      marks[at - first_layer] = Mark::kOnPath;
      if (next == layer.inputs.size()) {
        marks[at - first_layer] = Mark::kDone;
        std::erase(layer.inputs, LayerId());
        path.pop_back();
        continue;
      }
      ++path.back().second;
      LayerId& input = layer.inputs[next];
      const Mark mark = marks[input.index - first_layer];
      if (mark == Mark::kNew) path.emplace_back(input.index, 0);
      if (mark == Mark::kOnPath) {
        stream.Note(Problem::kCycle, stream[stream.node_ids.Find(layer.id)].packet,
                    fmt::format("layer \"{}\" feeds itself", DisplayName(layer)));
        input = {};
      }
    }
  }
}

}  // namespace

void AddStructure(Stream& stream, Relations& relations, const Limits& limits) {
  Model& model = stream.model;
  const std::size_t first_layer = model.layers.size();
  const LargeVector<NodeId>& layers = relations.NodesOf(Kind::kLayer);
  if (first_layer + layers.size() > limits.layers) {
    throw LimitError(fmt::format("it declares {} layers, past the layer count limit of {}",
                                 first_layer + layers.size(), limits.layers));
  }
  for (const NodeId id : relations.NodesOf(Kind::kNetwork)) {
    Node& node = stream[id];
    node.row =
        model.networks.Add({node.guid, stream.process, std::string(model.text[node.name])}).index;
    // Only a network that is loaded while reporting is on gets a start event.
    relations.networks[id].declared_on_loading = node.start != kNoTime;
    model.networks[node.row].warmed_up = node.start == kNoTime && IsFromArmnn(stream);
  }
  for (const NodeId id : relations.layers) AddLayer(stream, relations, stream[id]);
  for (const NodeId id : layers) {
    Node& node = stream[id];
    if (node.doubled_owner) {
      stream.Note(Problem::kConflictingOwners, node.packet, NameWithGuid(node.kind, node.guid));
    }
    if (node.row != NodeId::kNone) continue;
    node.kind = Kind::kOther;
    relations.NodesOf(Kind::kOther).push_back(id);
  }
  AddProperties(stream, relations);
  AddConnections(stream, relations);
  BreakConnectionCycles(stream, first_layer);
  if (IsFromArmnn(stream) && !relations.connections.empty()) MarkEndpoints(model, first_layer);
}

void OrderLayers(Model& model, std::size_t first_network, std::size_t first_execution) {
  const std::span networks = std::span(model.networks).subspan(first_network);
  GuidMap<Nanos> starts;  // By layer.
  const auto note_starts = [&](std::span<const Execution> executions) {
    for (const Execution& execution : executions) {
      if (!execution.layer || !execution.span.Started()) continue;
      starts.Insert(execution.layer.index, execution.span.start);
    }
  };
  for (const Network& network : networks) note_starts(armnn::FullestInference(model, network));
  if (model.inferences.empty()) note_starts(std::span(model.executions).subspan(first_execution));

  for (Network& network : networks) {
    // A layer that did not run stays behind the one that was declared before it.
    std::vector<std::pair<Nanos, LayerId>> order;
    for (const LayerId layer : network.layers) {
      const Nanos* start = starts.Find(layer.index);
      order.emplace_back(start != nullptr ? *start
                         : order.empty()  ? kNoTime
                                          : order.back().first,
                         layer);
    }
    std::sort(order.begin(), order.end());
    for (std::size_t i = 0; i < order.size(); ++i) network.layers[i] = order[i].second;
  }
}

}  // namespace inferlap::timeline
