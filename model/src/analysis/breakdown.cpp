#include "inferlap/model/breakdown.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "inferlap/model/averages.hpp"

namespace inferlap {
namespace {

class TimeTotals {
 public:
  TimeTotals(const Model& model, std::uint32_t warmup)
      : model_(model),
        warmup_(warmup),
        layers_(model.layers.size()),
        kernels_(model.kernels.size()),
        explained_(model.inferences.size()),
        unattributed_(model.networks.size() + 1),
        overheads_(model.networks.size() + 1) {
    AddExecutions();
    AddKernels();
    AddOverheads();
  }

  [[nodiscard]] std::vector<TimeNode> Trees() const {
    Table<TimeNode, Layer> layers = LayerNodes();
    std::vector<TimeNode> trees;
    for (const Network& network : model_.networks) {
      TimeNode tree{.name = DisplayName(model_, network), .self = UnexplainedIn(network)};
      for (const LayerId layer : network.layers) {
        if (!model_.layers[layer].parent) tree.parts.push_back(std::move(layers[layer]));
      }
      trees.push_back(std::move(tree));
    }
    trees.push_back({.name = "(unknown network)"});
    for (std::size_t i = 0; i < trees.size(); ++i) {
      if (unattributed_[i] > 0) trees[i].parts.push_back({"(unknown layer)", unattributed_[i]});
      for (const auto& [name, time] : overheads_[i]) {
        trees[i].parts.push_back({"(" + std::string(model_.text[name]) + ")", time});
      }
    }
    if (trees.back().parts.empty()) trees.pop_back();
    return trees;
  }

 private:
  static void Add(Nanos& total, Nanos time) {
    total = std::min(total + std::min(time, kMaxTime), kMaxTime);
  }

  [[nodiscard]] bool Counts(const Span& span, InferenceId inference) const {
    return span.Finished() && (!inference || model_.inferences[inference].number >= warmup_);
  }

  // The position of its network's tree.
  [[nodiscard]] std::size_t TreeOf(InferenceId inference) const {
    const NetworkId network = inference ? model_.inferences[inference].network : NetworkId();
    return network ? network.index : model_.networks.size();
  }

  void AddExecutions() {
    for (const Execution& execution : model_.executions) {
      if (!Counts(execution.span, execution.inference)) continue;
      const Nanos cost = model_.CostOf(execution);
      Add(execution.layer ? layers_[execution.layer] : unattributed_[TreeOf(execution.inference)],
          cost);
      if (execution.inference) Add(explained_[execution.inference], cost);
    }
  }

  void AddKernels() {
    for (const KernelRun& run : model_.kernel_runs) {
      if (!run.execution || !run.span.Finished()) continue;
      const Execution& execution = model_.executions[run.execution];
      if (Counts(execution.span, execution.inference)) Add(kernels_[run.kernel], run.span.duration);
    }
  }

  // Time inside an execution, or spent waiting for kernels, is already some layer's.
  void AddOverheads() {
    for (const Overhead& overhead : model_.overheads) {
      if (overhead.execution || (overhead.waits_for_gpu && !model_.costs.empty())) continue;
      if (!Counts(overhead.span, overhead.inference)) continue;
      Add(overheads_[TreeOf(overhead.inference)][overhead.name], overhead.span.duration);
      if (overhead.inference) Add(explained_[overhead.inference], overhead.span.duration);
    }
  }

  [[nodiscard]] Table<TimeNode, Layer> LayerNodes() const {
    Table<TimeNode, Layer> nodes;
    for (const Layer& layer : model_.layers) {
      nodes.Add({DisplayName(layer), layers_[model_.layers.IdOf(layer)]});
    }
    Table<std::ptrdiff_t, Layer> kernel_counts(nodes.size());
    for (const Kernel& kernel : model_.kernels) {
      if (!kernel.layer) continue;
      ++kernel_counts[kernel.layer];
      const Nanos time = kernels_[model_.kernels.IdOf(kernel)];
      TimeNode& node = nodes[kernel.layer];
      node.self -= std::min(node.self, time);
      node.parts.push_back({DisplayName(kernel), time});
    }
    // A parent has the lower id, so each layer is whole by the time that it is moved.
    for (std::size_t i = nodes.size(); i-- > 0;) {
      std::reverse(nodes[i].parts.begin() + kernel_counts[i], nodes[i].parts.end());
      if (const LayerId parent = model_.layers[i].parent) {
        nodes[parent].parts.push_back(std::move(nodes[i]));
      }
    }
    return nodes;
  }

  [[nodiscard]] Nanos UnexplainedIn(const Network& network) const {
    Nanos total = 0;
    for (const InferenceId id : network.inferences) {
      const Span& span = model_.inferences[id].span;
      if (Counts(span, id)) Add(total, std::max<Nanos>(span.duration - explained_[id], 0));
    }
    return total;
  }

  const Model& model_;
  std::uint32_t warmup_;
  Table<Nanos, Layer> layers_;
  Table<Nanos, Kernel> kernels_;
  Table<Nanos, Inference> explained_;
  std::vector<Nanos> unattributed_;
  std::vector<std::map<TextId, Nanos>> overheads_;
};

}  // namespace

std::vector<TimeNode> BreakDownTime(const Model& model, std::uint32_t warmup) {
  if (HasAverages(model)) return BreakDownTime(WithMeanInference(model));
  return TimeTotals(model, warmup).Trees();
}

}  // namespace inferlap
