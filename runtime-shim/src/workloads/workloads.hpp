// The reference workloads. Each operator has two functions: Infer checks a layer and gives its
// output, or refuses with the reason, and Prepare gives the code that computes it.
#pragma once

#include <functional>

#include "inferlap/runtime/operators.hpp"
#include "inferlap/runtime/tensor.hpp"

namespace inferlap::runtime {

// Takes its shapes from each call, and trusts that QuerySupport accepted them. It may refer to the
// operator that it was prepared from.
using Workload = std::function<void(Operands inputs, const TensorView& output)>;

// Call it only once the operator has been accepted, with any inputs.
Workload PrepareWorkload(const Operator& op);

namespace workloads {

TensorInfo Infer(const Input& op, Operands inputs);
TensorInfo Infer(const Output& op, Operands inputs);
TensorInfo Infer(const Constant& op, Operands inputs);
TensorInfo Infer(const Activation& op, Operands inputs);
TensorInfo Infer(const Addition& op, Operands inputs);
TensorInfo Infer(const BatchToSpaceNd& op, Operands inputs);
TensorInfo Infer(const Convolution2d& op, Operands inputs);
TensorInfo Infer(const DepthwiseConvolution2d& op, Operands inputs);
TensorInfo Infer(const FullyConnected& op, Operands inputs);
TensorInfo Infer(const Mean& op, Operands inputs);
TensorInfo Infer(const Normalization& op, Operands inputs);
TensorInfo Infer(const Pooling2d& op, Operands inputs);
TensorInfo Infer(const Softmax& op, Operands inputs);

// An Input layer's workload is given the caller's tensor as its one input.
Workload Prepare(const Input& op);
Workload Prepare(const Output& op);
Workload Prepare(const Constant& op);
Workload Prepare(const Activation& op);
Workload Prepare(const Addition& op);
Workload Prepare(const BatchToSpaceNd& op);
Workload Prepare(const Convolution2d& op);
Workload Prepare(const DepthwiseConvolution2d& op);
Workload Prepare(const FullyConnected& op);
Workload Prepare(const Mean& op);
Workload Prepare(const Normalization& op);
Workload Prepare(const Pooling2d& op);
Workload Prepare(const Softmax& op);

}  // namespace workloads
}  // namespace inferlap::runtime
