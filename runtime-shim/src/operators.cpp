#include "inferlap/runtime/operators.hpp"

#include "refuse.hpp"
#include "workloads/checks.hpp"
#include "workloads/workloads.hpp"

namespace inferlap::runtime {
namespace {

void CheckOutputIsAsInferred(const Operator& op, const TensorInfo& output,
                             const TensorInfo& inferred) {
  if (output.type != inferred.type) {
    Refuse("the input's and the output's types must match, but are {} and {}", inferred.type,
           output.type);
  }
  if (output.shape.Rank() != inferred.shape.Rank()) {
    Refuse("shape mismatch: expected an output of {} dimensions, {}, but got {}, {}",
           inferred.shape.Rank(), inferred.shape, output.shape.Rank(), output.shape);
  }
  if (output.shape != inferred.shape) {
    Refuse("shape mismatch: expected an output of {}, but got {}", inferred.shape, output.shape);
  }
  if (output.layout != inferred.layout) {
    Refuse("expected the output's layout to be {}, but it is {}", inferred.layout, output.layout);
  }
  workloads::CheckTensor(output, "the output");
  const bool copies = std::holds_alternative<Input>(op) || std::holds_alternative<Output>(op) ||
                      std::holds_alternative<Constant>(op);
  if (copies && output.type != DataType::kFloat32 && output.quantization != inferred.quantization) {
    Refuse("a copy keeps its quantisation, {}, but got {}", inferred.quantization,
           output.quantization);
  }
}

}  // namespace

std::string_view NameOf(const Operator& op) {
  return std::visit([](const auto& known) { return known.kName; }, op);
}

TensorInfo InferOutput(const Operator& op, Operands inputs) {
  for (const ConstTensorView& input : inputs) workloads::CheckTensor(input.info, "an input");
  const TensorInfo output =
      std::visit([&](const auto& known) { return workloads::Infer(known, inputs); }, op);
  workloads::CheckTensor(output, "the output");
  return output;
}

Support QuerySupport(const Operator& op, Operands inputs, const TensorInfo& output) {
  try {
    CheckOutputIsAsInferred(op, output, InferOutput(op, inputs));
    return {};
  } catch (const Error& error) {
    return {error.what()};
  }
}

Workload PrepareWorkload(const Operator& op) {
  return std::visit([](const auto& known) { return workloads::Prepare(known); }, op);
}

}  // namespace inferlap::runtime
