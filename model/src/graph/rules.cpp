#include "graph/rules.hpp"

#include "inferlap/model/modules.hpp"
#include "inferlap/model/operators.hpp"

namespace inferlap::graph {

const GraphRules& RulesOf(const Model& model) {
  static const GraphRules kUsual;
  return model.runtime->graph_rules != nullptr ? *model.runtime->graph_rules : kUsual;
}

Work WorkOfTensors(const Model& /*model*/, const Layer& layer, const Tensor* /*weights*/) {
  Work work;
  const TensorDescription* const input = FindTensor(layer, "Input", 0);
  const TensorDescription* const output = FindTensor(layer, "Output", 0);
  if (input != nullptr) work.data_type = input->data_type;
  if (output == nullptr) return work;
  work.bytes = 0;
  for (const TensorDescription& tensor : layer.tensors) {
    const bool picks = &tensor == input && PicksFromInput(layer.op);
    work.bytes = Plus(work.bytes, BytesOf(picks ? *output : tensor));
  }
  return work;
}

std::string ModuleOfName(std::string_view name) {
  // A converter joins the names of the nodes that it fused with semicolons.
  name = name.substr(0, name.find(';'));
  const std::size_t slash = name.rfind('/');
  return slash == std::string_view::npos ? "" : CutPath(name.substr(0, slash), kDeepestModule);
}

}  // namespace inferlap::graph
