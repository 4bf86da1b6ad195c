// How Arm NN names the layers that it makes of a model's nodes, and how its reports give shapes.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "graph/rules.hpp"
#include "import/armnn/armnn.hpp"
#include "inferlap/model/operators.hpp"

namespace inferlap::armnn {
namespace graph_rules {
namespace {

using graph::Form;
using graph::HasWord;
using graph::kAbsent;
using graph::NodeIndex;
using graph::Pairing;
using graph::Step;

constexpr std::string_view kActivation = "Activation";
constexpr std::string_view kProducts =
    "Convolution DepthwiseConvolution TransposeConvolution FullyConnected MatrixMultiplication";

// The TfLite parser writes "Conv2D:0:5" for operator 5 of sub-graph 0, and "Conv2D:0:5:RELU" for
// that operator's activation. The delegate writes "Convolution2d:5".
struct OperatorReference {
  std::string_view word;
  std::vector<std::uint64_t> numbers;
  bool is_activation = false;
};

OperatorReference ParseReference(std::string_view text) {
  OperatorReference reference{text.substr(0, text.find(':'))};
  for (std::size_t colon = 0; (colon = text.find(':')) != std::string_view::npos;) {
    text.remove_prefix(colon + 1);
    const std::string_view part = text.substr(0, text.find(':'));
    std::uint64_t number = 0;
    if (std::from_chars(part.data(), part.data() + part.size(), number).ec == std::errc()) {
      reference.numbers.push_back(number);
    } else {
      reference.is_activation = !reference.numbers.empty();
    }
  }
  return reference;
}

// The optimiser joins names: "fused-Conv2D:0:5:RELU-into-Conv2D:0:5". The main one comes last.
std::vector<OperatorReference> ReferencesIn(std::string_view name) {
  std::vector<OperatorReference> references;
  while (!name.empty()) {
    const std::size_t dash = name.rfind('-');
    OperatorReference reference = ParseReference(name.substr(dash + 1));
    if (reference.numbers.size() == 1) reference.numbers.insert(reference.numbers.begin(), 0);
    if (reference.numbers.size() == 2) references.push_back(std::move(reference));
    name = name.substr(0, dash == std::string_view::npos ? 0 : dash);
  }
  return references;
}

bool IsOnlyPlumbing(const Model& model, const Layer& layer) {
  return layer.op == "Constant" || model.FactsOf(layer).added ||
         layer.op.find("MemGeneric") != std::string::npos || layer.op.starts_with("ConvertFp") ||
         layer.name.starts_with("Reshape_for:");
}

void ClaimReferenced(Pairing& pairing, Step step,
                     const std::vector<OperatorReference>& references) {
  for (const OperatorReference& reference : references) {
    const NodeIndex node = pairing.NodeNumbered(reference.numbers[0], reference.numbers[1]);
    if (node == kAbsent)
      return pairing.Contradict(step, "is numbered beyond the model's operators");
    const std::string& op = pairing.NodeAt(node).op;
    const std::string_view said = CommonOperator(reference.word);
    const std::string_view found = CommonOperator(op);
    const bool is_helper = said != found && !HasWord(kProducts, said);
    const bool is_fused_into_product =
        is_helper && HasWord(kProducts, found) && references.size() > 1;
    if (said != found && !is_fused_into_product &&
        (HasWord(kProducts, said) || HasWord("Addition Pooling Softmax", said))) {
      return pairing.Contradict(step, fmt::format("is not the {} that the model has there", op));
    }
    if (reference.is_activation && references.size() == 1) {
      pairing.Continue(step, node);
    } else if (is_helper && HasWord(kProducts, found) && references.size() == 1) {
      pairing.MarkAdded(step);  // A constant, a reshape or a padding that the operator needs.
    } else {
      pairing.Claim(step, node);
    }
  }
}

// A report of an older release names no layers. Arm NN runs them by their distance from the inputs,
// and those of one distance in the model's order.
void ClaimInRunningOrder(Pairing& pairing, const std::vector<Step>& steps) {
  const std::vector<graph::Node>& nodes = pairing.file.graph.nodes;
  std::map<std::string_view, std::vector<Step>> layers;
  for (const Step step : steps) layers[CommonOperator(pairing.LayerAt(step).op)].push_back(step);
  const auto alone = std::count_if(nodes.begin(), nodes.end(), [](const graph::Node& node) {
    return CommonOperator(node.op) == kActivation;
  });
  const bool splits_activations = std::ssize(layers[kActivation]) > alone;

  struct Place {
    std::size_t distance = 0;
    NodeIndex node = 0;
    bool is_activation = false;
    auto operator<=>(const Place&) const = default;
  };
  std::map<std::string_view, std::vector<Place>> places;
  std::vector<std::size_t> distances(nodes.size());
  for (NodeIndex node = 0; node < nodes.size(); ++node) {
    if (nodes[node].subgraph != 0 || pairing.file.is_constant[node]) continue;
    std::size_t& distance = distances[node];
    for (const NodeIndex maker : pairing.file.before[node])
      distance = std::max(distance, distances[maker]);
    places[CommonOperator(nodes[node].op)].push_back({++distance, node});
    if (splits_activations && nodes[node].Find("activation") != nullptr) {
      places[kActivation].push_back({++distance, node, true});
    }
  }
  std::vector<std::pair<Step, Place>> pairs;
  for (const auto& [op, of_operator] : layers) {
    std::vector<Place>& ordered = places[op];
    std::sort(ordered.begin(), ordered.end());
    if (ordered.size() == of_operator.size()) {
      for (std::size_t i = 0; i < ordered.size(); ++i)
        pairs.emplace_back(of_operator[i], ordered[i]);
    } else if (HasWord(kProducts, op)) {
      pairing.Contradict(of_operator.front(),
                         fmt::format("is one of {} like it, where the model has {}",
                                     of_operator.size(), ordered.size()));
    }
  }
  std::sort(pairs.begin(), pairs.end());
  for (const auto& [step, place] : pairs) {
    if (place.is_activation) {
      pairing.Continue(step, place.node, Origin::kByOrder);
    } else {
      pairing.Claim(step, place.node, Origin::kByOrder);
    }
  }
}

void Pair(Pairing& pairing) {
  const bool has_numbers = pairing.file.graph.format == graph::Format::kTflite;
  // Where a capture has lost its connections, every layer seems to be an input or an output.
  bool has_edges = false;
  for (Step step = 0; step < pairing.Size(); ++step)
    has_edges = has_edges || !pairing.LayerAt(step).inputs.empty();
  std::vector<Step> unnamed;
  for (Step step = 0; step < pairing.Size(); ++step) {
    const Layer& layer = pairing.LayerAt(step);
    const std::vector<OperatorReference> references =
        has_numbers ? ReferencesIn(layer.name) : std::vector<OperatorReference>();
    if ((layer.is_endpoint && has_edges) || IsOnlyPlumbing(pairing.model, layer)) {
      pairing.MarkAdded(step);
    } else if (!has_numbers && pairing.Claim(step, pairing.NodeNamed(layer.name, step))) {
      continue;
    } else if (!references.empty()) {
      ClaimReferenced(pairing, step, references);
    } else if (layer.name_is_generated) {
      unnamed.push_back(step);
    }
  }
  if (!unnamed.empty()) ClaimInRunningOrder(pairing, unnamed);
}

// Up to release 22.02 the weights are listed as such, and since then as the second input.
Work WorkOfLayer(const Model& model, const Layer& layer, const graph::Tensor* stored) {
  Work work = graph::WorkOfTensors(model, layer, stored);
  const std::string_view op = CommonOperator(layer.op);
  work.multiplies = HasWord(kProducts, op);
  if (!work.multiplies || layer.tensors.empty()) return work;
  for (const Property& property : layer.properties) {
    if (model.text[property.key] == "DataLayout") work.layout = model.text[property.value];
  }
  const TensorDescription* weights = graph::FindTensor(layer, "Weights", 0);
  if (weights == nullptr) weights = graph::FindTensor(layer, "Input", 1);
  if (weights == nullptr) work.bytes.reset();
  const std::optional<graph::Shape> input = graph::ShapeOf(graph::FindTensor(layer, "Input", 0));
  const std::optional<graph::Shape> output = graph::ShapeOf(graph::FindTensor(layer, "Output", 0));
  std::optional<graph::Shape> shape = graph::ShapeOf(weights);
  const bool channels_first = work.layout == "NCHW";

  Form form = channels_first ? Form::kOIW : Form::kOWI;
  if (layer.op.ends_with("3d")) form = Form::kWIO;
  if (op == "DepthwiseConvolution") form = Form::kDepthwise1WO;
  if (op == "MatrixMultiplication") form = Form::kMatrix;
  if (op == "TransposeConvolution")
    form = channels_first ? Form::kTransposedIOW : Form::kTransposedOWI;
  if (shape && shape->size() > 1 && form == Form::kTransposedIOW)
    std::swap((*shape)[0], (*shape)[1]);
  if (op == "FullyConnected" && shape && shape->size() == 2 && output && !output->empty()) {
    form = Form::kFullyConnected;
    if (shape->front() != output->back()) std::swap(shape->front(), shape->back());
  }
  graph::SetProduct(work, graph::ProductOf(form, input, shape, output));
  return work;
}

}  // namespace
}  // namespace graph_rules

const GraphRules kGraphRules{.pair = graph_rules::Pair, .work = graph_rules::WorkOfLayer};

}  // namespace inferlap::armnn
