#include "graph/fused.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "graph/sizes.hpp"

namespace inferlap::graph {
namespace {

class Fuser {
 public:
  Fuser(const Pairing& pairing, Step step)
      : pairing_(pairing),
        file_(pairing.file),
        step_(step),
        nodes_(pairing[step].nodes.begin(), pairing[step].nodes.end()) {
    fused_.main = pairing[step].nodes.front();
    fused_.work.bytes = 0;
  }

  Fused Fuse() && {
    AddProducts();
    const Node& main = pairing_.NodeAt(fused_.main);
    const bool is_only_the_end = pairing_[step_].continues && nodes_.size() == 1;
    if (is_only_the_end) {
      for (const TensorIndex output : main.outputs) AddTensor("Input", output);
    } else {
      AddInputs();
    }
    AddOutputs();
    fused_.work.kernel = main.kernel;
    if (const TensorType* const input = file_.TypeAt(main.inputs, main.operands.input)) {
      fused_.work.data_type = input->data_type;
      fused_.work.layout = file_.graph.tensors[main.inputs[main.operands.input]].layout;
    }
    return std::move(fused_);
  }

 private:
  [[nodiscard]] bool IsMadeHere(TensorIndex tensor) const {
    const std::vector<NodeIndex>& makers = file_.graph.tensors[tensor].makers;
    return !makers.empty() && nodes_.contains(makers.front());
  }

  // Weights that this layer dequantises itself are stored in their small type.
  [[nodiscard]] std::optional<Tensor> StoredWeights(const Node& node) const {
    if (file_.TypeAt(node.inputs, node.operands.weights) == nullptr) return {};
    const TensorIndex used = node.inputs[node.operands.weights];
    if (!file_.IsConstant(used)) return {};
    const TensorType* stored = &file_.types[used];
    if (IsMadeHere(used)) {
      stored = file_.TypeAt(pairing_.NodeAt(file_.graph.tensors[used].makers.front()).inputs, 0);
    }
    if (stored == nullptr || !file_.types[used].shape) return {};
    return Tensor{.shape = file_.types[used].shape, .data_type = stored->data_type};
  }

  void AddProducts() {
    std::size_t products = 0;
    Count total = 0;
    for (const NodeIndex index : nodes_) {
      const Node& node = pairing_.NodeAt(index);
      if (node.operands.form == Form::kNone || pairing_.RunnersOf(index).front() != step_) continue;
      Work one;
      SetProduct(one, ProductOf(node.operands.form, file_.ShapeAt(node.inputs, node.operands.input),
                                file_.ShapeAt(node.inputs, node.operands.weights),
                                file_.ShapeAt(node.outputs, 0)));
      total = Plus(total, one.macs);
      const bool is_first = ++products == 1;
      if (is_first) fused_.main = index;
      fused_.work.product = is_first ? one.product : std::nullopt;
      fused_.weights = is_first ? StoredWeights(node) : std::nullopt;
    }
    fused_.work.multiplies = products > 0;
    if (products > 0) fused_.work.macs = total;
  }

  // If `read` is given, its bytes are counted instead of those of `tensor`.
  void AddTensor(std::string_view role, TensorIndex tensor, TensorIndex read = kAbsent) {
    if (tensor == kAbsent) return;
    const TensorType& type = file_.types[tensor];
    const TensorType& counted = file_.types[read == kAbsent ? tensor : read];
    fused_.work.bytes = Plus(fused_.work.bytes, BytesOf(counted.shape, counted.data_type));
    fused_.tensors.push_back({fmt::format("{} {}", role, numbers_[role]++),
                              type.shape ? ShapeInText(*type.shape) : "", type.data_type});
  }

  void AddInputs() {
    std::set<TensorIndex> seen;
    for (const NodeIndex index : nodes_) {
      const Node& node = pairing_.NodeAt(index);
      for (const TensorIndex input : node.inputs) {
        if (input == kAbsent || IsMadeHere(input) || !seen.insert(input).second) continue;
        const bool picks =
            PicksFromInput(node.op) && input == node.inputs.front() && !node.outputs.empty();
        AddTensor(file_.IsConstant(input) ? "Weights" : "Input", input,
                  picks ? node.outputs.front() : kAbsent);
      }
    }
    std::stable_partition(fused_.tensors.begin(), fused_.tensors.end(),
                          [](const TensorDescription& tensor) { return tensor.role[0] == 'I'; });
  }

  void AddOutputs() {
    for (const NodeIndex index : nodes_) {
      const std::vector<NodeIndex>& readers = file_.after[index];
      const auto is_here = [&](NodeIndex reader) { return nodes_.contains(reader); };
      if (!readers.empty() && std::all_of(readers.begin(), readers.end(), is_here)) continue;
      // Constants that several layers share are no result of this one.
      if (file_.is_constant[index] && nodes_.size() > 1) continue;
      for (const TensorIndex output : pairing_.NodeAt(index).outputs) AddTensor("Output", output);
    }
  }

  const Pairing& pairing_;
  const IndexedGraph& file_;
  Step step_;
  std::set<NodeIndex> nodes_;
  std::map<std::string_view, std::size_t> numbers_;
  Fused fused_;
};

}  // namespace

Fused Fuse(const Pairing& pairing, Step step) { return Fuser(pairing, step).Fuse(); }

}  // namespace inferlap::graph
