// How ONNX Runtime's optimiser fuses, renames and adds nodes, and how its profile gives shapes.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "graph/rules.hpp"
#include "import/name_parts.hpp"
#include "import/onnxruntime/onnxruntime.hpp"

namespace inferlap::onnxruntime {
namespace graph_rules {
namespace {

using namespace graph;

constexpr std::string_view kBlocked = "_nchwc";

// The operators of the model that one operator of the runtime can stand for.
struct Fusion {
  std::string_view ops;
  std::string_view keys;  // Each use has one node of these, by which it is found if it has no name.
  std::string_view before;
  std::string_view after;
};

constexpr std::string_view kOfGelu = "Add Div Mul Pow Tanh Erf Cast";
constexpr std::string_view kOfNorm = "Add Sub Mul Div Pow ReduceMean Sqrt Cast";
constexpr std::string_view kOfAttention =
    "MatMul Add Sub Mul Div Reshape Transpose Unsqueeze Cast Where";
constexpr std::string_view kNormKeys = "LayerNormalization SimplifiedLayerNormalization Sqrt";

// These patterns claim their nodes first, since the fusions in kNeighbours would claim any
// neighbour.
constexpr auto kPatterns = std::to_array<Fusion>({
    {"Gelu BiasGelu FastGelu", "Gelu Erf Tanh", kOfGelu, kOfGelu},
    {"QuickGelu", "Sigmoid", "Mul Sigmoid", "Mul"},
    {"LayerNormalization SimplifiedLayerNormalization SkipLayerNormalization "
     "SkipSimplifiedLayerNormalization",
     kNormKeys, kOfNorm, kOfNorm},
    {"EmbedLayerNormalization", kNormKeys, "Gather Add Sub Mul Div Pow ReduceMean Sqrt Cast",
     kOfNorm},
    {"Attention MultiHeadAttention", "Softmax", kOfAttention, "MatMul Transpose Reshape"},
    {"BiasSoftmax", "Softmax", "Add", ""},
    {"DynamicQuantizeMatMul MatMulIntegerToFloat", "MatMulInteger",
     "DynamicQuantizeLinear MatMulInteger Cast Mul", "Cast Mul Add"},
});
constexpr auto kNeighbours = std::to_array<Fusion>({
    {"Conv FusedConv NhwcFusedConv NhwcConv", "Conv", "Pad",
     "Add Sum Mul BatchNormalization Relu Clip LeakyRelu Sigmoid HardSigmoid Tanh"},
    {"Gemm FusedGemm", "MatMul Gemm", "Transpose",
     "Add Sum BatchNormalization Relu Elu Selu LeakyRelu Sigmoid HardSigmoid Softplus Tanh"},
    {"FusedMatMul", "MatMul", "Transpose Mul Div", "Mul Div"},
    {"MaxPool NhwcMaxPool", "MaxPool", "Pad", ""},
    {"AveragePool", "AveragePool", "Pad", ""},
});
constexpr Fusion kQuantised{"", "", "DequantizeLinear", "Relu Clip QuantizeLinear"};

template <std::size_t kSize>
const Fusion* FusionOf(const std::array<Fusion, kSize>& fusions, std::string_view op) {
  for (const Fusion& fusion : fusions) {
    if (HasWord(fusion.ops, op)) return &fusion;
  }
  return nullptr;
}

// Removes one prefix or suffix that the optimiser added, and says whether there was one.
bool RemoveMark(std::string_view& name) {
  if (TakeNumberedSuffix(name, "_token_")) return true;
  for (const std::string_view end : {"/duplicated", "_new_reshape", "_FusedMatMulAndScale",
                                     "_sum_transformed", "_transformed", "_nhwc"}) {
    if (RemoveSuffix(name, end)) return true;
  }
  if (name.starts_with("fused ")) {
    name.remove_prefix(name.find(' ') + 1);
    return true;
  }
  std::string_view stem = name;
  RemoveSuffix(stem, "/");
  const std::size_t slash = stem.rfind('/');
  if (slash == std::string_view::npos || !stem.ends_with("Fusion")) return false;
  name = stem.substr(0, slash);
  return true;
}

std::string_view NodeNameOf(const Layer& layer) {
  std::string_view name = layer.name;
  while (RemoveMark(name)) continue;
  return name;
}

// Older releases give a node that they quantise no name, so only this leads back to it.
std::string UnquantisedOperator(std::string_view op) {
  constexpr std::string_view kPrefix = "QLinear";
  return std::string(op == "QGemm" ? "Gemm"
                                   : op.substr(op.starts_with(kPrefix) ? kPrefix.size() : 0));
}

bool IsQuantised(const Layer& layer) {
  const TensorDescription* const input = FindTensor(layer, "Input", 0);
  if (layer.op.ends_with("QuantizeLinear") || layer.op == "DequantizeLinear") return false;
  return layer.op.starts_with("QLinear") || layer.op == "QGemm" ||
         (input != nullptr && input->data_type.ends_with("int8"));
}

class NodeFinder {
 public:
  explicit NodeFinder(Pairing& pairing) : pairing_(pairing) {}

  void Run() {
    std::vector<Step> partitions;
    for (Step step = 0; step < pairing_.Size(); ++step) {
      if (pairing_.LayerAt(step).op == kPartition) {
        pairing_.MarkNameless(step);
        partitions.push_back(step);
      } else {
        ClaimNamed(step);
      }
    }
    pairing_.FindWindows();
    for (Step step = 0; step < pairing_.Size(); ++step) TakeWhatNameTells(step);
    for (Step step = 0; step < pairing_.Size(); ++step) TakePattern(step);
    pairing_.FindWindows();
    pairing_.ShareOut(partitions);
    for (Step step = 0; step < pairing_.Size(); ++step) {
      const Layer& layer = pairing_.LayerAt(step);
      Take(step, IsQuantised(layer) ? &kQuantised : FusionOf(kNeighbours, layer.op));
    }
  }

 private:
  // A node without a name is called OPERATOR_INDEX.
  [[nodiscard]] NodeIndex Unnamed(std::string_view name, Step step) const {
    const std::optional<std::uint64_t> index = TakeNumberedSuffix(name, "_");
    if (!index) return kAbsent;
    // The sub-graphs of a node are numbered on from its own, and an If has two.
    const NodeIndex parent = pairing_.ParentNodeOf(step);
    constexpr std::uint32_t kMostSubgraphs = 256;
    for (std::uint32_t subgraph = 0; subgraph < (parent == kAbsent ? 1 : kMostSubgraphs);
         ++subgraph) {
      const NodeIndex found = pairing_.NodeNumbered(subgraph, *index);
      if (found == kAbsent || !pairing_.IsFree(found)) continue;
      const graph::Node& node = pairing_.NodeAt(found);
      if (node.name.empty() && node.parent == parent && node.op == name) return found;
    }
    return kAbsent;
  }

  // A node in the blocked layout is named after the last tensor of the nodes that were fused into
  // it.
  bool ClaimBlocked(Step step, std::string_view name) {
    if (!RemoveSuffix(name, kBlocked)) return false;
    NodeIndex node = pairing_.MakerOf(name);
    if (node == kAbsent && (RemoveSuffix(name, "_bn") || RemoveSuffix(name, "_mul"))) {
      return pairing_.Claim(step, pairing_.MakerOf(name));
    }
    const std::string& op = pairing_.LayerAt(step).op;
    std::vector<NodeIndex> chain;
    while (node != kAbsent && pairing_.IsFree(node)) {
      chain.push_back(node);
      const graph::Node& last = pairing_.NodeAt(node);
      if (last.op == op || (op == "Upsample" && last.op == "Resize") || last.op == "FusedConv") {
        std::reverse(chain.begin(), chain.end());
        for (const NodeIndex link : chain) pairing_.Claim(step, link);
        return true;
      }
      node = kAbsent;
      if (!HasWord(kNeighbours.front().after, last.op) && !HasWord("Identity Dropout", last.op))
        break;
      for (const NodeIndex maker : pairing_.file.before[chain.back()]) {
        if (!pairing_.file.is_constant[maker] && pairing_.IsFree(maker)) node = maker;
      }
    }
    return false;
  }

  // A new node is named after its operator, or after the purpose that it serves.
  void SortOutUnnamed(Step step, std::string_view name) {
    const Layer& layer = pairing_.LayerAt(step);
    const bool is_inserted = HasWord(
        "Transpose QuantizeLinear DequantizeLinear Squeeze Unsqueeze Cast Reshape", layer.op);
    if (name == "gemm_input_reshape" || layer.op == "ReorderInput" ||
        layer.op == "MemcpyFromHost") {
      pairing_.MarkAdded(step, Serves::kNext);
    } else if (name == "gemm_output_reshape" || layer.op == "ReorderOutput" ||
               layer.op == "MemcpyToHost") {
      pairing_.MarkAdded(step, Serves::kPrevious);
    } else if ((is_inserted && name == layer.op) || name.starts_with("Inserted")) {
      pairing_.MarkAdded(step);
    } else if (FusionOf(kPatterns, layer.op) != nullptr || name == layer.op ||
               HasWord("gemm MatMul_With_Transpose MatMulBnFusion_Gemm", name)) {
      pairing_.MarkNameless(step);
    }
  }

  void ClaimNamed(Step step) {
    const Layer& layer = pairing_.LayerAt(step);
    std::string_view name = layer.name;
    if (const NodeIndex own = pairing_.NodeNamed(name, step); own != kAbsent) {
      const graph::Node& node = pairing_.NodeAt(own);
      if (node.op == layer.op || name != layer.op) {
        pairing_.Claim(step, own);
        return CompareOperators(step, node);
      }
    }
    do {
      if (name != layer.op &&
          (pairing_.Claim(step, Unnamed(name, step)) ||
           pairing_.Claim(step, pairing_.NodeNamed(name, step)) || ClaimBlocked(step, name))) {
        return;
      }
    } while (RemoveMark(name));
    SortOutUnnamed(step, name);
  }

  // A node that keeps its name may become a fused or quantised form of its operator, but no other.
  void CompareOperators(Step step, const graph::Node& node) {
    const std::string& op = pairing_.LayerAt(step).op;
    const bool multiplies = OperandsOfOnnx(op).form != Form::kNone;
    const bool is_plain =
        op == "Conv" || op == "MatMul" || node.op == "Conv" || node.op == "MatMul";
    if (!op.empty() && is_plain && multiplies != (node.operands.form != Form::kNone)) {
      pairing_.Contradict(step, fmt::format("is a {}, where the model has a {}", op, node.op));
    }
  }

  void Take(Step step, const Fusion* fusion) {
    if (fusion == nullptr) return;
    pairing_.Grow(
        step, [&](const graph::Node& node) { return HasWord(fusion->before, node.op); },
        [&](const graph::Node& node) { return HasWord(fusion->after, node.op); });
  }

  // A MatMulAddFusion claims only the first Add. The next is the residual, which a normalisation
  // may claim.
  void TakeWhatNameTells(Step step) {
    const Layer& layer = pairing_.LayerAt(step);
    const bool has_bias = Mentions(layer.name, "MatMulAddFusion");
    if (!has_bias || pairing_[step].nodes.empty()) return;
    pairing_.Grow(step, {}, [&](const graph::Node& node) {
      return node.op == "Add" && pairing_[step].nodes.size() == 1;
    });
  }

  // The number of channels tells the convolutions of parallel branches apart, wherever the layout
  // keeps the channels.
  [[nodiscard]] bool HasChannelsOf(const Layer& layer, const graph::Node& node) const {
    const std::optional<Shape> weights = pairing_.file.ShapeAt(node.inputs, node.operands.weights);
    if (node.operands.form != Form::kOIW || !weights || weights->size() < 3) return true;
    const auto has = [&](std::string_view role, std::int64_t channels) {
      const Shape shape = ShapeOf(FindTensor(layer, role, 0)).value_or(Shape());
      return shape.size() < 3 || shape[1] == channels || shape.back() == channels;
    };
    const Attribute* const groups = node.Find("group");
    return has("Output", weights->front()) &&
           ((groups != nullptr && groups->text != "1") || has("Input", (*weights)[1]));
  }

  void TakePattern(Step step) {
    const std::string& op = pairing_.LayerAt(step).op;
    const Fusion* const pattern = FusionOf(kPatterns, op);
    const Fusion* const any = pattern != nullptr ? pattern : FusionOf(kNeighbours, op);
    const std::string all_keys =
        any != nullptr ? std::string(any->keys) : op + ' ' + UnquantisedOperator(op);
    std::string_view keys = all_keys;
    while (pairing_[step].is_nameless && pairing_[step].nodes.empty() && !keys.empty()) {
      const std::string_view key = keys.substr(0, keys.find(' '));
      pairing_.ClaimByOrder(step, key, Branches::kLastToFirst, [&](const graph::Node& node) {
        return HasChannelsOf(pairing_.LayerAt(step), node);
      });
      keys.remove_prefix(std::min(key.size() + 1, keys.size()));
    }
    // Nothing was fused into a node that ran with the operator that it has in the model.
    const std::vector<NodeIndex>& nodes = pairing_[step].nodes;
    if (!nodes.empty() && pairing_.NodeAt(nodes.front()).op != op) Take(step, pattern);
  }

  Pairing& pairing_;
};

// The profile leaves out weights that were packed in advance, and the inputs after them move up.
const TensorDescription* ListedWeights(const Layer& layer, Operands operands, std::size_t rank) {
  const TensorDescription* const tensor = FindTensor(layer, "Input", operands.weights);
  const std::size_t listed = ShapeOf(tensor).value_or(Shape()).size();
  if (operands.form != Form::kMatrix) return listed == rank && rank > 2 ? tensor : nullptr;
  return listed > 1 ? tensor : nullptr;
}

Work WorkOfNode(const Model& model, const Layer& layer, const graph::Tensor* stored) {
  Work work = WorkOfTensors(model, layer, stored);
  const Operands operands = OperandsOfOnnx(layer.op);
  work.multiplies = operands.form != Form::kNone || layer.op.ends_with("Attention");
  const std::optional<Shape> input = ShapeOf(FindTensor(layer, "Input", 0));
  std::optional<Shape> output = ShapeOf(FindTensor(layer, "Output", 0));
  if (operands.form == Form::kNone || !input || !output) return work;

  const TensorDescription* const listed = ListedWeights(layer, operands, input->size());
  const std::optional<Shape> weights = stored != nullptr ? stored->shape : ShapeOf(listed);
  const bool is_convolution =
      operands.form != Form::kMatrix && weights && weights->size() > 2 && output->size() > 2;
  std::optional<Shape> unpadded = input;
  if (is_convolution && Mentions(layer.name, kBlocked)) {
    work.layout = "NCHWc";
    const Shape padded = ShapeOf(listed).value_or(*weights);
    if (unpadded->size() > 1 && (*unpadded)[1] == padded[1]) (*unpadded)[1] = (*weights)[1];
    (*output)[1] = weights->front();
  } else if (is_convolution && operands.form == Form::kOIW && output->back() != (*output)[1]) {
    work.layout = (*output)[1] == weights->front() ? "NCHW" : "NHWC";
  }
  SetProduct(work, ProductOf(operands.form, unpadded, weights, output));
  if (listed != nullptr) return work;

  Count packed;
  if (stored != nullptr) {
    packed = BytesOf(stored->shape, stored->data_type);
  } else if (work.product &&
             HasWord("MatMul FusedMatMul Gemm FusedGemm QLinearMatMul QGemm", layer.op)) {
    packed = BytesOf(Shape{static_cast<std::int64_t>(work.product->inputs),
                           static_cast<std::int64_t>(work.product->outputs)},
                     work.data_type);
  }
  work.bytes = Plus(work.bytes, packed);
  return work;
}

}  // namespace
}  // namespace graph_rules

const GraphRules kGraphRules{
    .pair = [](graph::Pairing& pairing) { graph_rules::NodeFinder(pairing).Run(); },
    .work = graph_rules::WorkOfNode,
    .node_name = graph_rules::NodeNameOf,
};

}  // namespace inferlap::onnxruntime
