// Input, Output and Constant, which copy a tensor as it is.
#include <algorithm>

#include "workloads/checks.hpp"
#include "workloads/workloads.hpp"

namespace inferlap::runtime::workloads {
namespace {

void CopyTensor(Operands inputs, const TensorView& output) {
  std::copy(inputs[0].bytes.begin(), inputs[0].bytes.end(), output.bytes.begin());
}

}  // namespace

TensorInfo Infer(const Input& op, Operands inputs) {
  CheckInputCount(inputs, 0);
  return op.info;
}

TensorInfo Infer(const Output& /*op*/, Operands inputs) {
  CheckInputCount(inputs, 1);
  return inputs[0].info;
}

TensorInfo Infer(const Constant& op, Operands inputs) {
  CheckInputCount(inputs, 0);
  return op.value.Info();
}

Workload Prepare(const Input& /*op*/) { return CopyTensor; }

Workload Prepare(const Output& /*op*/) { return CopyTensor; }

Workload Prepare(const Constant& op) {
  return [&op](Operands /*inputs*/, const TensorView& output) {
    const ConstTensorView value = op.value;
    CopyTensor({&value, 1}, output);
  };
}

}  // namespace inferlap::runtime::workloads
