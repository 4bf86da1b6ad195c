// Softmax along any axis.
#include <algorithm>
#include <cmath>

#include "elements.hpp"
#include "workloads/checks.hpp"
#include "workloads/workloads.hpp"

namespace inferlap::runtime::workloads {
namespace {

// Of `count` elements that lie `stride` apart.
void SoftmaxOfLine(const float* in, float* out, std::size_t count, std::size_t stride, float beta) {
  const std::size_t end = count * stride;
  // With the largest exponent at zero, nothing overflows.
  float largest = beta * in[0];
  for (std::size_t i = 0; i < end; i += stride) largest = std::max(largest, beta * in[i]);
  double sum = 0;
  for (std::size_t i = 0; i < end; i += stride) {
    out[i] = std::exp(beta * in[i] - largest);
    sum += out[i];
  }
  for (std::size_t i = 0; i < end; i += stride) out[i] = static_cast<float>(out[i] / sum);
}

}  // namespace

TensorInfo Infer(const Softmax& op, Operands inputs) {
  TensorInfo info = RealInput(inputs);
  CheckAxis(op.axis, info.shape);
  if (info.type == DataType::kUint8) info.quantization = {0x1p-8F, 0};
  if (info.type == DataType::kInt16) info.quantization = {0x1p-15F, 0};
  return info;
}

Workload Prepare(const Softmax& op) {
  return [&op](Operands inputs, const TensorView& output) {
    const Shape& shape = output.info.shape;
    const std::size_t axis = CheckAxis(op.axis, shape);
    std::size_t stride = 1;
    for (const std::uint32_t size : shape.Sizes().subspan(axis + 1)) stride *= size;
    const ElementReader in(inputs[0]);
    ElementWriter out(output);
    for (std::size_t block = 0; block < in.All().size(); block += shape[axis] * stride) {
      for (std::size_t first = block; first < block + stride; ++first) {
        SoftmaxOfLine(&in[first], &out[first], shape[axis], stride, op.beta);
      }
    }
  };
}

}  // namespace inferlap::runtime::workloads
