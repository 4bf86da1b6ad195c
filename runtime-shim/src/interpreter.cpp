#include "inferlap/runtime/interpreter.hpp"

#include <optional>
#include <utility>

#include "planning.hpp"
#include "refuse.hpp"
#include "workloads/checks.hpp"
#include "workloads/workloads.hpp"

namespace inferlap::runtime {
namespace {

writer::NetworkDescription DescribeForTimeline(const Graph& graph) {
  writer::NetworkDescription network;
  for (const Layer& layer : graph.layers) {
    network.layers.push_back({.name = layer.name,
                              .op = std::string(NameOf(layer.op)),
                              .backend = std::string(kBackend),
                              .inputs = layer.inputs,
                              .workload_per_inference = std::holds_alternative<Input>(layer.op) ||
                                                        std::holds_alternative<Output>(layer.op)});
  }
  return network;
}

void CheckGivenInput(const ConstTensorView& given, TensorInfo declared, Shapes shapes) {
  if (shapes == Shapes::kDynamic) declared.shape = given.info.shape;
  if (declared.type == DataType::kFloat32) declared.quantization = given.info.quantization;
  if (given.info != declared) Refuse("expected {}, but got {}", declared, given.info);
  workloads::CheckTensor(given.info, "the input");
  if (given.bytes.size() != declared.Bytes()) {
    Refuse("expected {} bytes for {}, but got {}", declared.Bytes(), declared, given.bytes.size());
  }
}

}  // namespace

class Interpreter::State {
 public:
  State(Graph graph, const InterpreterOptions& options)
      : graph_(std::move(graph)),
        shapes_(options.shapes),
        order_(TopologicalOrder(graph_)),
        steps_(graph_.layers.size()),
        weights_(options.max_tensor_bytes),
        memory_(weights_) {
    ForEachLayer([&](std::size_t i) { weights_.AddWeights(graph_.layers[i].op); });
    memory_ = weights_;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      if (std::holds_alternative<Input>(graph_.layers[i].op)) inputs_.push_back(i);
      if (std::holds_alternative<Output>(graph_.layers[i].op)) outputs_.push_back(i);
    }
    if (shapes_ == Shapes::kStatic) PlanAll();
    if (options.timeline != nullptr) {
      network_ = options.timeline->DeclareNetwork(DescribeForTimeline(graph_));
    }
  }

  [[nodiscard]] std::vector<TensorInfo> Inputs() const {
    std::vector<TensorInfo> infos;
    infos.reserve(inputs_.size());
    for (const std::size_t i : inputs_) infos.push_back(std::get<Input>(graph_.layers[i].op).info);
    return infos;
  }

  [[nodiscard]] std::uint64_t TensorBytes() const { return memory_.Bytes(); }

  std::vector<ConstTensorView> Run(Operands inputs) {
    Bind(inputs);
    if (shapes_ == Shapes::kDynamic) memory_ = weights_;
    {
      std::optional<writer::Inference> inference;
      if (network_) inference.emplace(*network_);
      ForEachLayer([&](std::size_t i) {
        Step& step = steps_[i];
        if (shapes_ == Shapes::kDynamic) PlanForThisRun(i);
        const TensorView output = step.output.MutableView();
        std::optional<writer::Execution> execution;
        if (inference) execution.emplace(*inference, i);
        step.workload(step.operands, output);
      });
    }
    std::vector<ConstTensorView> outputs;
    outputs.reserve(outputs_.size());
    for (const std::size_t i : outputs_) outputs.push_back(steps_[i].output);
    return outputs;
  }

 private:
  struct Step {
    std::vector<ConstTensorView> operands;
    Tensor output;
    Workload workload;
  };

  // In the order in which they run. An error gains the layer's name.
  template <typename Visit>
  void ForEachLayer(const Visit& visit) {
    for (const std::size_t i : order_) {
      try {
        visit(i);
      } catch (const Error&) {
        RethrowAt(PlaceOf(graph_.layers[i]));
      }
    }
  }

  // Checks every layer before it allocates for any.
  void PlanAll() {
    std::vector<ConstTensorView> planned(steps_.size());
    ForEachLayer([&](std::size_t i) {
      std::vector<ConstTensorView> operands;
      for (const std::size_t input : graph_.layers[i].inputs) operands.push_back(planned[input]);
      planned[i] = PlanOutput(graph_.layers[i], operands);
      memory_.Add(planned[i].info);
    });
    ForEachLayer([&](std::size_t i) {
      Connect(i);
      Allocate(i, planned[i].info);
    });
  }

  // The layer's inputs have been computed, so their values may decide its shape.
  void PlanForThisRun(std::size_t i) {
    const Layer& layer = graph_.layers[i];
    TensorInfo info;
    if (std::holds_alternative<Input>(layer.op) && layer.inputs.empty()) {
      info = steps_[i].operands[0].info;
    } else {
      Connect(i);
      info = PlanOutput(layer, steps_[i].operands, shapes_).info;
    }
    memory_.Add(info);
    Allocate(i, info);
  }

  void Connect(std::size_t i) {
    std::vector<ConstTensorView>& operands = steps_[i].operands;
    operands.clear();
    for (const std::size_t input : graph_.layers[i].inputs)
      operands.push_back(steps_[input].output);
  }

  void Allocate(std::size_t i, const TensorInfo& info) {
    Step& step = steps_[i];
    if (step.output.Info() != info) step.output = Tensor(info);
    if (!step.workload) step.workload = PrepareWorkload(graph_.layers[i].op);
  }

  void Bind(Operands given) {
    workloads::CheckInputCount(given, inputs_.size());
    for (std::size_t n = 0; n < given.size(); ++n) {
      const Layer& layer = graph_.layers[inputs_[n]];
      try {
        CheckGivenInput(given[n], std::get<Input>(layer.op).info, shapes_);
      } catch (const Error&) {
        RethrowAt(PlaceOf(layer));
      }
      steps_[inputs_[n]].operands.assign(1, given[n]);
    }
  }

  const Graph graph_;
  const Shapes shapes_;
  const std::vector<std::size_t> order_;
  std::vector<std::size_t> inputs_;
  std::vector<std::size_t> outputs_;
  std::vector<Step> steps_;  // By layer.
  TensorMemory weights_;
  TensorMemory memory_;  // The weights, and the outputs as last planned.
  std::optional<writer::Network> network_;
};

Interpreter::Interpreter(Graph graph, const InterpreterOptions& options)
    : state_(std::make_unique<State>(std::move(graph), options)) {}
Interpreter::Interpreter(Interpreter&&) noexcept = default;
Interpreter& Interpreter::operator=(Interpreter&&) noexcept = default;
Interpreter::~Interpreter() = default;

std::vector<TensorInfo> Interpreter::Inputs() const { return state_->Inputs(); }
std::uint64_t Interpreter::TensorBytes() const { return state_->TensorBytes(); }
std::vector<ConstTensorView> Interpreter::Run(Operands inputs) { return state_->Run(inputs); }

}  // namespace inferlap::runtime
