// How TensorRT's layers point at its own layer information, or at the nodes of an ONNX model.
#include <fmt/format.h>

#include <algorithm>

#include "graph/rules.hpp"
#include "import/name_parts.hpp"
#include "import/tensorrt/tensorrt.hpp"

namespace inferlap::tensorrt {
namespace graph_rules {
namespace {

using namespace graph;

// The nodes in "a + b || PWN(c, PWN(d))", or in "a_myl3_1".
std::vector<std::string_view> NamesIn(std::string_view name) {
  std::vector<std::string_view> names;
  while (!name.empty()) {
    std::size_t end = 0;
    std::size_t next = name.size();
    for (; end < name.size() && next == name.size(); ++end) {
      for (const std::string_view separator : {" + ", " || ", ", "}) {
        if (name.substr(end).starts_with(separator)) next = end + separator.size();
      }
    }
    std::string_view one = name.substr(0, next == name.size() ? next : end - 1);
    name.remove_prefix(next);
    while (one.starts_with("PWN(")) one.remove_prefix(one.find('(') + 1);
    one = one.substr(0, one.find_last_not_of(')') + 1);
    names.push_back(one.substr(0, one.rfind("_myl")));
  }
  return names;
}

std::string_view NodeNameOf(const Layer& layer) {
  // "Reformatting CopyNode for Input Tensor 0 to X" is in the module of X.
  std::string_view name = layer.name;
  if (const std::size_t to = name.find(" to ");
      name.starts_with("Reformat") && to != std::string_view::npos) {
    name.remove_prefix(to + 4);
  }
  if (name.starts_with('{')) return {};
  for (const std::string_view one : NamesIn(name)) {
    if (one.find('/') != std::string_view::npos) return one;
  }
  return {};
}

// Fusion differs from one build of a model to the next, so only the same engine will do.
void PairWithEngine(Pairing& pairing) {
  for (Step step = 0; step < pairing.Size(); ++step) {
    const Layer& layer = pairing.LayerAt(step);
    const NodeIndex node = pairing.NodeNamed(layer.name, step);
    if (!pairing.Claim(step, node)) {
      pairing.Contradict(
          step, "is not in the layer information. Each build of an engine has its own layers");
      continue;
    }
    const Attribute* const origin = pairing.NodeAt(node).Find("Origin");
    if (origin != nullptr ? origin->text == "REFORMAT" : pairing.model.FactsOf(layer).added) {
      pairing.MarkAdded(step);
    }
  }
}

void PairWithModel(Pairing& pairing) {
  std::vector<Step> regions;
  for (Step step = 0; step < pairing.Size(); ++step) {
    const Layer& layer = pairing.LayerAt(step);
    if (pairing.Claim(step, pairing.NodeNamed(layer.name, step))) continue;
    if (pairing.model.FactsOf(layer).added) {
      pairing.MarkAdded(step,
                        Mentions(layer.name, "Output Tensor") ? Serves::kPrevious : Serves::kNext);
      continue;
    }
    if (layer.name.starts_with('{')) regions.push_back(step);
    if (layer.name.starts_with('{') || layer.name.starts_with("__my") ||
        Mentions(layer.name, "(Unnamed Layer*")) {
      pairing.MarkNameless(step);
    }
    for (const std::string_view name : NamesIn(layer.name))
      pairing.Claim(step, pairing.NodeNamed(name, step));
  }
  pairing.FindWindows();
  pairing.ShareOut(regions);
}

}  // namespace
}  // namespace graph_rules

const GraphRules kGraphRules{
    .pair =
        [](graph::Pairing& pairing) {
          const bool is_engine = pairing.file.graph.format == graph::Format::kEngine;
          is_engine ? graph_rules::PairWithEngine(pairing) : graph_rules::PairWithModel(pairing);
        },
    .node_name = graph_rules::NodeNameOf,
};

}  // namespace inferlap::tensorrt
