// Mean along any axes.
#include <array>
#include <vector>

#include "elements.hpp"
#include "workloads/checks.hpp"
#include "workloads/strided_walk.hpp"
#include "workloads/workloads.hpp"

namespace inferlap::runtime::workloads {
namespace {

// By axis, whether the mean is taken along it.
std::array<bool, Shape::kMaxRank> ReducedAxes(const Mean& op, const Shape& shape) {
  std::array<bool, Shape::kMaxRank> reduced{};
  reduced.fill(op.axes.empty());
  for (const std::int32_t axis : op.axes) reduced[CheckAxis(axis, shape)] = true;
  return reduced;
}

Shape MeanShape(const Mean& op, const Shape& input, bool keep_dims) {
  const auto reduced = ReducedAxes(op, input);
  Shape shape;
  for (std::size_t axis = 0; axis < input.Rank(); ++axis) {
    if (!reduced[axis] || keep_dims) shape.Append(reduced[axis] ? 1 : input[axis]);
  }
  return shape.Rank() == 0 ? Shape{1} : shape;
}

}  // namespace

TensorInfo Infer(const Mean& op, Operands inputs) {
  TensorInfo info = RealInput(inputs);
  info.shape = MeanShape(op, info.shape, op.keep_dims);
  if (!op.keep_dims) info.layout = Layout::kUnknown;
  return info;
}

Workload Prepare(const Mean& op) {
  return [&op](Operands inputs, const TensorView& output) {
    const Shape& shape = inputs[0].info.shape;
    const ElementReader in(inputs[0]);
    ElementWriter out(output);
    // A sum in float stops growing after some millions of elements.
    std::vector<double> sums(out.All().size());
    StridedWalk walk(shape, MeanShape(op, shape, true));
    for (const float value : in.All()) sums[walk.Next()] += value;
    const std::size_t count = in.All().size() / sums.size();
    for (std::size_t i = 0; i < sums.size(); ++i) {
      out[i] = static_cast<float>(sums[i] / static_cast<double>(count));
    }
  };
}

}  // namespace inferlap::runtime::workloads
