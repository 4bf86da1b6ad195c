// How LiteRT's rows point at the operators of a .tflite file.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "graph/rules.hpp"
#include "import/litert/litert.hpp"
#include "import/name_parts.hpp"

namespace inferlap::litert {
namespace graph_rules {
namespace {

using namespace graph;

// Returns "a, b" for "[a, b]:3". Empty for a delegate's kernel, whose name has no brackets.
std::string_view OutputsOf(const Layer& layer) {
  const std::string_view name = layer.name;
  const std::size_t close = name.rfind(']');
  return name.starts_with('[') && close != std::string_view::npos ? name.substr(1, close - 1) : "";
}

std::string_view FirstOutputOf(const Layer& layer) {
  const std::string_view outputs = OutputsOf(layer);
  return outputs.substr(0, outputs.find(", "));
}

bool IsKernelOfDelegate(const Layer& layer) {
  return layer.name.starts_with(kKernelPrefix) || Mentions(layer.name, "[Delegate]");
}

bool Multiplies(const Layer& layer) {
  const std::string_view type = std::string_view(layer.op).substr(0, layer.op.find(' '));
  return HasWord(
      "Convolution Deconvolution Fully Batch CONV_2D CONV_3D DEPTHWISE_CONV_2D TRANSPOSE_CONV "
      "FULLY_CONNECTED BATCH_MATMUL",
      type);
}

class RowFinder {
 public:
  explicit RowFinder(Pairing& pairing) : pairing_(pairing) {}

  void Run() {
    std::map<std::pair<LayerId, std::string_view>, std::vector<Step>> graphs;
    std::vector<Step> partitions;
    std::vector<Step> kernels;
    for (Step step = 0; step < pairing_.Size(); ++step) {
      const Layer& layer = pairing_.LayerAt(step);
      const LayerFacts facts = pairing_.model.FactsOf(layer);
      if (facts.added) {
        pairing_.MarkAdded(step);
      } else if (IsKernelOfDelegate(layer)) {
        pairing_.MarkNameless(step);
        if (!layer.parent) kernels.push_back(step);
      } else if (facts.role == LayerRole::kOpaque && Numbered(step, 0) == kAbsent) {
        partitions.push_back(step);
      } else {
        graphs[{layer.parent, layer.module}].push_back(step);
      }
    }
    for (const auto& entry : graphs) ClaimOperators(entry.second);
    ClaimPartitions(partitions);
    ClaimKernels(kernels);
  }

 private:
  // The operator that has the row's index and type. The oldest releases give no index.
  [[nodiscard]] NodeIndex Numbered(Step step, std::uint32_t subgraph) const {
    const Layer& layer = pairing_.LayerAt(step);
    std::string_view name = layer.name;
    const std::optional<std::uint64_t> index = TakeNumberedSuffix(name, ":");
    const NodeIndex node =
        index ? pairing_.NodeNumbered(subgraph, *index) : pairing_.MakerOf(FirstOutputOf(layer));
    if (node == kAbsent) return kAbsent;
    const std::string& op = pairing_.NodeAt(node).op;
    return op == layer.op || op.starts_with("BUILTIN_") ? node : kAbsent;
  }

  [[nodiscard]] bool HasNameOf(Step step, NodeIndex node) const {
    return OutputsOf(pairing_.LayerAt(step)).starts_with(FirstPiece(pairing_.NodeAt(node).name));
  }

  // A CSV file has tabs in place of a name's commas.
  static std::string_view FirstPiece(std::string_view name) {
    return name.substr(0, name.find(','));
  }

  // The rows of one sub-graph go to the one that they fit best.
  void ClaimOperators(const std::vector<Step>& steps) {
    constexpr std::uint32_t kMostSubgraphs = 1024;
    const std::uint32_t count =
        std::min(pairing_.file.graph.nodes.back().subgraph + 1, kMostSubgraphs);
    std::pair<std::size_t, std::uint32_t> best;
    for (std::uint32_t subgraph = 0; subgraph < count; ++subgraph) {
      if (taken_.contains(subgraph)) continue;
      std::size_t score = 0;
      for (const Step step : steps) {
        const NodeIndex node = Numbered(step, subgraph);
        if (node != kAbsent) score += HasNameOf(step, node) ? 3 : 2;
      }
      if (score > best.first) best = {score, subgraph};
    }
    taken_.insert(best.second);
    for (const Step step : steps) {
      const Layer& layer = pairing_.LayerAt(step);
      const NodeIndex node = Numbered(step, best.second);
      // The names in any other sub-graph may be wrong.
      const bool name_counts = best.second == 0 && !layer.name_is_generated;
      if (node != kAbsent && (!name_counts || HasNameOf(step, node))) {
        pairing_.Claim(step, node);
      } else if (!layer.parent) {
        pairing_.Contradict(
            step, fmt::format("matches no {} of that name and number in the model", layer.op));
      }
    }
  }

  // A partition is named after its outputs. It holds every node before them that no other layer
  // ran.
  void ClaimPartitions(const std::vector<Step>& partitions) {
    for (const Step step : partitions) {
      for (std::string_view names = OutputsOf(pairing_.LayerAt(step)); !names.empty();) {
        const std::string_view name = names.substr(0, names.find(", "));
        pairing_.Claim(step, pairing_.MakerOf(name));
        names.remove_prefix(std::min(name.size() + 2, names.size()));
      }
      if (pairing_.LayerAt(step).name_is_generated || pairing_.LayerAt(step).parent)
        pairing_.MarkNameless(step);
    }
    for (const Step step : partitions) {
      for (std::size_t i = 0; i < pairing_[step].nodes.size(); ++i) {
        for (const NodeIndex maker : pairing_.file.before[pairing_[step].nodes[i]]) {
          if (pairing_.IsFree(maker)) pairing_.Claim(step, maker);
        }
      }
    }
  }

  // XNNPACK numbers its kernels in its own way, but runs them in the model's order.
  void ClaimKernels(const std::vector<Step>& kernels) {
    std::vector<Step> multiplying;
    for (const Step step : kernels) {
      const Layer& layer = pairing_.LayerAt(step);
      const std::optional<Average>& average = layer.average;
      // Such a row mixes the kernels of several partitions.
      if (average && average->mean && average->per_inference > 1.5 * *average->mean) return;
      if (Multiplies(layer)) multiplying.push_back(step);
    }
    std::vector<NodeIndex> products;
    for (NodeIndex node = 0; node < pairing_.file.graph.nodes.size(); ++node) {
      const Node& each = pairing_.NodeAt(node);
      if (each.subgraph == 0 && each.operands.form != Form::kNone && pairing_.IsFree(node)) {
        products.push_back(node);
      }
    }
    if (products.size() != multiplying.size()) return;
    for (std::size_t i = 0; i < products.size(); ++i) {
      const bool is_depthwise = pairing_.LayerAt(multiplying[i]).op.ends_with("DWConv");
      if (is_depthwise && pairing_.NodeAt(products[i]).op == "FULLY_CONNECTED") return;
    }
    for (std::size_t i = 0; i < products.size(); ++i)
      pairing_.Claim(multiplying[i], products[i], Origin::kByOrder);

    static constexpr auto kOperators =
        std::to_array<std::pair<std::string_view, std::string_view>>({
            {"Add", "ADD"},
            {"Subtract", "SUB"},
            {"Multiply", "MUL"},
            {"Divide", "DIV"},
            {"Average Pooling", "AVERAGE_POOL_2D"},
            {"Max Pooling", "MAX_POOL_2D"},
            {"Mean", "MEAN"},
            {"Softmax", "SOFTMAX"},
            {"Sigmoid", "LOGISTIC"},
            {"HardSwish", "HARD_SWISH"},
            {"Constant Pad", "PAD"},
            {"Transpose", "TRANSPOSE"},
            {"Resize Bilinear", "RESIZE_BILINEAR"},
        });
    pairing_.FindWindows();
    for (const Step step : kernels) {
      for (const auto& [kernel, op] : kOperators) {
        if (pairing_.LayerAt(step).op.starts_with(kernel)) pairing_.ClaimByOrder(step, op);
      }
    }
  }

  Pairing& pairing_;
  std::set<std::uint32_t> taken_;
};

}  // namespace
}  // namespace graph_rules

const GraphRules kGraphRules{
    .pair = [](graph::Pairing& pairing) { graph_rules::RowFinder(pairing).Run(); },
    .work = [](const Model& /*model*/, const Layer& layer,
               const graph::Tensor* /*weights*/) { return Work{graph_rules::Multiplies(layer)}; },
    .node_name = graph_rules::FirstOutputOf,
};

}  // namespace inferlap::litert
