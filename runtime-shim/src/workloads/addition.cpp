// Addition, with broadcasting.
#include <algorithm>

#include "elements.hpp"
#include "refuse.hpp"
#include "workloads/checks.hpp"
#include "workloads/strided_walk.hpp"
#include "workloads/workloads.hpp"

namespace inferlap::runtime::workloads {

TensorInfo Infer(const Addition& /*op*/, Operands inputs) {
  TensorInfo sum = RealInput(inputs, 2);
  const TensorInfo& first = inputs[0].info;
  const TensorInfo& second = inputs[1].info;
  if (first.type != second.type) {
    Refuse("the inputs' types must match, but are {} and {}", first.type, second.type);
  }
  bool fit = first.shape.Rank() == second.shape.Rank();
  for (std::size_t axis = 0; fit && axis < sum.shape.Rank(); ++axis) {
    const std::uint32_t smaller = std::min(first.shape[axis], second.shape[axis]);
    sum.shape[axis] = std::max(first.shape[axis], second.shape[axis]);
    fit = smaller == 1 || smaller == sum.shape[axis];
  }
  if (!fit) Refuse("shape mismatch: cannot add {} and {}", first.shape, second.shape);
  if (sum.layout == Layout::kUnknown) sum.layout = second.layout;
  if (second.layout != Layout::kUnknown && second.layout != sum.layout) {
    Refuse("the inputs' layouts must match, but are {} and {}", first.layout, second.layout);
  }
  return sum;
}

Workload Prepare(const Addition& /*op*/) {
  return [](Operands inputs, const TensorView& output) {
    const ElementReader first(inputs[0]);
    const ElementReader second(inputs[1]);
    ElementWriter out(output);
    StridedWalk in_first(output.info.shape, inputs[0].info.shape);
    StridedWalk in_second(output.info.shape, inputs[1].info.shape);
    for (float& sum : out.All()) sum = first[in_first.Next()] + second[in_second.Next()];
  };
}

}  // namespace inferlap::runtime::workloads
