// Writes what a model file says into the layers of a profile.
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "graph/check_model_file.hpp"
#include "graph/edges.hpp"
#include "graph/fused.hpp"
#include "graph/rules.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap {
namespace graph {
namespace {

std::string CommonModule(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  const auto is_around_b = [&] {
    return b.starts_with(a) && (b.size() == a.size() || b[a.size()] == '/');
  };
  while (!a.empty() && !is_around_b()) {
    const std::size_t slash = a.rfind('/');
    a = a.substr(0, slash == std::string_view::npos ? 0 : slash);
  }
  return std::string(a);
}

class NetworkJoiner {
 public:
  NetworkJoiner(Model& model, const Network& network, const Pairing& pairing)
      : model_(model), network_(network), pairing_(pairing) {}

  void Join() {
    // FindEdges reads the profile's own shapes, so it must run before the file's are added.
    const std::vector<std::vector<Step>> edges = FindEdges(pairing_);
    for (Step step = 0; step < pairing_.Size(); ++step) JoinLayer(step);
    InferMissingModules(edges);
    const auto has_inputs = [&](LayerId id) { return !model_.layers[id].inputs.empty(); };
    if (std::any_of(network_.layers.begin(), network_.layers.end(), has_inputs)) return;
    for (Step step = 0; step < pairing_.Size(); ++step) {
      for (const Step input : edges[step]) At(step).inputs.push_back(network_.layers[input]);
    }
  }

 private:
  Layer& At(Step step) { return model_.layers[network_.layers[step]]; }

  [[nodiscard]] std::vector<SourceNode> SourceNodes(std::vector<NodeIndex> nodes) const {
    std::sort(nodes.begin(), nodes.end());
    std::vector<SourceNode> sources;
    for (const NodeIndex index : nodes) {
      const Node& node = pairing_.NodeAt(index);
      for (const std::string& name : node.sources) sources.push_back({name});
      if (!node.sources.empty()) continue;
      sources.push_back(
          {node.name.empty() ? fmt::format("(node {})", node.index) : node.name, node.op});
    }
    return sources;
  }

  // The profile has the sizes that really ran, and the model has the weights before any padding.
  Work WorkOfBoth(const Layer& layer, const Fused& fused) {
    Work work = RulesOf(model_).work(model_, layer, fused.weights ? &*fused.weights : nullptr);
    const bool has_several = fused.work.macs && !fused.work.product;
    if (!work.macs || has_several || (!fused.work.multiplies && fused.work.bytes)) {
      work.multiplies = fused.work.multiplies;
      work.macs = fused.work.macs;
      work.product = fused.work.product;
    }
    if (!work.bytes) work.bytes = fused.work.bytes;
    if (work.data_type.empty()) work.data_type = fused.work.data_type;
    if (work.layout.empty()) work.layout = fused.work.layout;
    work.kernel = fused.work.kernel;
    return work;
  }

  static void AddTensors(const Fused& fused, Layer& layer) {
    if (layer.tensors.empty()) {
      layer.tensors = fused.tensors;
      return;
    }
    if (!fused.weights) return;
    TensorDescription weights{"Weights 0", ShapeInText(*fused.weights->shape),
                              fused.weights->data_type};
    const auto is_listed = [&](const TensorDescription& tensor) {
      return tensor.shape == weights.shape;
    };
    if (std::none_of(layer.tensors.begin(), layer.tensors.end(), is_listed)) {
      layer.tensors.push_back(std::move(weights));
    }
  }

  void AddParameters(const Node& node, Layer& layer) {
    for (const Attribute& attribute : node.attributes) {
      const TextId key = model_.text.Intern(attribute.name);
      const auto has_key = [&](const Property& property) { return property.key == key; };
      if (std::none_of(layer.properties.begin(), layer.properties.end(), has_key)) {
        layer.properties.push_back({key, model_.text.Intern(attribute.text)});
      }
    }
  }

  [[nodiscard]] std::string ModuleOf(const Node& node, const Layer& layer) const {
    if (!node.module.empty()) return node.module;
    if (!node.sources.empty()) return ModuleOfName(node.sources.front());
    const bool is_engine = pairing_.file.graph.format == Format::kEngine;
    return ModuleOfName(is_engine ? RulesOf(model_).node_name(layer) : node.name);
  }

  void JoinLayer(Step step) {
    const Pairing::Paired& paired = pairing_[step];
    Layer& layer = At(step);
    LayerSource source{paired.origin};
    if (paired.origin != Origin::kAdded) source.nodes = SourceNodes(paired.nodes);
    if (paired.nodes.empty()) {
      source.work = WorkOf(model_, layer);
    } else {
      const Fused fused = Fuse(pairing_, step);
      const Node& main = pairing_.NodeAt(fused.main);
      source.work = WorkOfBoth(layer, fused);
      // A doubtful layer may have the size of the branch beside it, so no finding may rely on that.
      if (paired.is_doubtful) source.work.product.reset();
      AddTensors(fused, layer);
      if (!paired.continues) AddParameters(main, layer);
      if (layer.op.empty()) layer.op = paired.continues ? "Activation" : main.op;
      if (layer.module.empty()) layer.module = ModuleOf(main, layer);
    }
    layer.source = std::make_shared<const LayerSource>(std::move(source));
  }

  // A layer that the runtime added is put in the module of the layer that it serves. A node that an
  // optimiser made has no module either, and is put in the one that holds both its neighbours.
  void InferMissingModules(const std::vector<std::vector<Step>>& edges) {
    std::vector<Step> previous(pairing_.Size(), kAbsent);
    std::vector<Step> next(pairing_.Size(), kAbsent);
    const auto lacks_path = [&](Step step) {
      const Pairing::Paired& paired = pairing_[step];
      if (paired.nodes.empty()) return paired.origin == Origin::kAdded;
      return At(step).module.empty() &&
             pairing_.NodeAt(paired.nodes.front()).name.find('/') == std::string::npos;
    };
    for (Step step = 0; step < pairing_.Size(); ++step) {
      if (edges[step].empty()) continue;
      const Step input = *std::max_element(edges[step].begin(), edges[step].end());
      previous[step] = lacks_path(input) ? previous[input] : input;
    }
    for (Step step = pairing_.Size(); step-- > 0;) {
      for (const Step input : edges[step]) next[input] = lacks_path(step) ? next[step] : step;
    }
    const auto module_at = [&](Step step) { return step == kAbsent ? "" : At(step).module; };
    for (Step step = 0; step < pairing_.Size(); ++step) {
      if (!lacks_path(step)) continue;
      const Serves serves = pairing_[step].serves;
      At(step).module =
          CommonModule(module_at(serves == Serves::kNext ? next[step] : previous[step]),
                       module_at(serves == Serves::kPrevious ? previous[step] : next[step]));
    }
  }

  Model& model_;
  const Network& network_;
  const Pairing& pairing_;
};

}  // namespace
}  // namespace graph

Model JoinGraph(Model model, const graph::Graph& graph) {
  const graph::IndexedGraph file(graph);
  std::string mismatch = "it has no layers";
  std::size_t most_matched = 0;
  bool fits = false;
  for (Network& network : model.networks) {
    if (network.layers.empty()) continue;
    graph::Pairing pairing(model, network, file);
    graph::RulesOf(model).pair(pairing);
    graph::ModelFileCheck check = graph::CheckModelFile(pairing);
    if (check.mismatch.empty()) {
      graph::NetworkJoiner(model, network, pairing).Join();
      network.match = std::move(check.match);
      fits = true;
    } else if (check.match.by_name >= most_matched) {
      most_matched = check.match.by_name;
      mismatch = std::move(check.mismatch);
    }
  }
  if (!fits) {
    throw Error(
        fmt::format("{} was not made from the model {}: {}", model.name, graph.name, mismatch));
  }
  return model;
}

}  // namespace inferlap
