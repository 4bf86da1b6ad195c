#include "graph/check_model_file.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

#include "graph/fused.hpp"
#include "graph/rules.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap {
namespace graph {
namespace {

struct Tally {
  std::size_t all = 0;
  std::size_t matched = 0;

  void Add(bool is_matched) {
    ++all;
    matched += is_matched ? 1 : 0;
  }
  [[nodiscard]] bool IsBelow(double share) const {
    return static_cast<double>(matched) < share * static_cast<double>(all);
  }
};

// A runtime may round channels up to fill its vectors.
bool IsPadded(std::uint64_t run, std::uint64_t stored) {
  constexpr std::uint64_t kWidestVector = 16;
  return run >= stored && run < stored + kWidestVector;
}

// Different models often use the same names, so the weights' sizes are compared wherever the
// profile has them. The number of positions is not compared, because one model can run on inputs of
// many sizes.
bool HasSameWeights(const Product& run, const Node& node, const Shape& stored) {
  if (node.operands.form == Form::kMatrix) {
    const bool is_packed = stored.size() != 2 || node.op.find("Bits") != std::string::npos;
    return is_packed || ElementsOf(stored) == Times(run.inputs, run.outputs) ||
           ElementsOf(stored) == Times(run.inputs, run.positions);
  }
  const std::optional<Product> own = ProductOf(node.operands.form, stored, stored, stored);
  return !own || (run.window == own->window && IsPadded(run.outputs, own->outputs) &&
                  IsPadded(run.inputs, own->inputs));
}

void CompareSizes(Pairing& pairing, Step step, const Work& run) {
  if (!run.product) return;
  const Fused fused = Fuse(pairing, step);
  if (!fused.weights ||
      HasSameWeights(*run.product, pairing.NodeAt(fused.main), *fused.weights->shape)) {
    return;
  }
  pairing.Contradict(step, fmt::format("has {} × {} × {} weights, where the model has {}",
                                       run.product->outputs, run.product->inputs,
                                       run.product->window, ShapeInText(*fused.weights->shape)));
}

// Counts the nodes of the sub-graphs that ran, and returns the tally of the products among them.
Tally CountNodes(const Pairing& pairing, ModelMatch& match) {
  const std::vector<Node>& nodes = pairing.file.graph.nodes;
  std::set<std::uint32_t> ran;
  for (NodeIndex node = 0; node < nodes.size(); ++node) {
    if (!pairing.IsFree(node)) ran.insert(nodes[node].subgraph);
  }
  Tally products;
  for (NodeIndex node = 0; node < nodes.size(); ++node) {
    if (pairing.file.is_constant[node] || !ran.contains(nodes[node].subgraph)) continue;
    ++match.nodes;
    match.nodes_in_layers += pairing.IsFree(node) ? 0 : 1;
    if (nodes[node].operands.form != Form::kNone) products.Add(!pairing.IsFree(node));
  }
  return products;
}

}  // namespace

ModelFileCheck CheckModelFile(Pairing& pairing) {
  ModelFileCheck check{{.file = pairing.file.graph.name}};
  const std::array counts{&check.match.unknown, &check.match.by_name, &check.match.by_order,
                          &check.match.added};
  Tally layers;
  Tally multiplying;
  std::string first_missing;
  for (Step step = 0; step < pairing.Size(); ++step) {
    const Pairing::Paired& paired = pairing[step];
    ++*counts.at(static_cast<std::size_t>(paired.origin));
    const bool is_matched = !paired.nodes.empty();
    if (paired.origin == Origin::kAdded || (paired.is_nameless && !is_matched)) continue;
    const Work run = RulesOf(pairing.model).work(pairing.model, pairing.LayerAt(step), nullptr);
    layers.Add(is_matched);
    if (run.multiplies) multiplying.Add(is_matched);
    if (is_matched) CompareSizes(pairing, step, run);
    if (!is_matched && first_missing.empty()) first_missing = DisplayName(pairing.LayerAt(step));
  }
  const Tally products = CountNodes(pairing, check.match);
  const bool may_hide_nodes = check.match.unknown > 0 || pairing.model.LostData();
  if (layers.matched == 0) {
    check.mismatch = "none of its layers is in the model";
  } else if (!pairing.Contradiction().empty()) {
    check.mismatch = pairing.Contradiction();
  } else if (layers.IsBelow(0.5) || multiplying.IsBelow(0.8)) {
    check.mismatch =
        fmt::format("the model lacks {} of its {}, such as \"{}\"", layers.all - layers.matched,
                    FormatCount(layers.all, "layer"), first_missing);
  } else if (!may_hide_nodes && products.IsBelow(0.8)) {
    check.mismatch =
        fmt::format("it ran only {} of the model's {} convolutions and matrix products",
                    products.matched, products.all);
  }
  return check;
}

}  // namespace graph

std::string_view NameOf(Origin origin) {
  constexpr std::array kNames{"unknown", "name", "order", "added"};
  return kNames.at(static_cast<std::size_t>(origin));
}

std::vector<std::string> Describe(const ModelMatch& match) {
  std::vector<std::string> parts;
  for (const auto& [count, words] :
       {std::pair(match.by_name, "matched by name"), std::pair(match.by_order, "matched by order"),
        std::pair(match.added, "added by the runtime"), std::pair(match.unknown, "not found")}) {
    if (count == 0) continue;
    parts.push_back(fmt::format(
        "{} {}", parts.empty() ? FormatCount(count, "layer") : fmt::to_string(count), words));
  }
  if (match.nodes_in_layers < match.nodes) {
    parts.push_back(fmt::format("{} of {} in no layer", match.nodes - match.nodes_in_layers,
                                FormatCount(match.nodes, "node")));
  }
  return parts;
}

}  // namespace inferlap
