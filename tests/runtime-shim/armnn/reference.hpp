// Computes one layer with real Arm NN, on its CpuRef back end.
#pragma once

#include <vector>

#include "inferlap/runtime/operators.hpp"

namespace inferlap::runtime {

// Arm NN infers the output's shape too, and throws if `output` has another.
Tensor RunOnArmnn(const Operator& op, const std::vector<Tensor>& inputs, const TensorInfo& output);

// The same image in the other layout, moved element by element without the code under test.
Tensor Transposed(const Tensor& image);

}  // namespace inferlap::runtime
