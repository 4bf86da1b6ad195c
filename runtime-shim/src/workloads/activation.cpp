// Activation: one function of each element.
#include <algorithm>
#include <cmath>

#include "elements.hpp"
#include "refuse.hpp"
#include "workloads/checks.hpp"
#include "workloads/workloads.hpp"

namespace inferlap::runtime::workloads {
namespace {

template <typename Function>
Workload Elementwise(Function function) {
  return [function](Operands inputs, const TensorView& output) {
    const ElementReader in(inputs[0]);
    ElementWriter out(output);
    std::transform(in.All().begin(), in.All().end(), out.All().begin(), function);
  };
}

}  // namespace

TensorInfo Infer(const Activation& op, Operands inputs) {
  if (op.function == Activation::Function::kBoundedRelu && op.a < op.b) {
    Refuse("the upper bound a, {}, is below the lower bound b, {}", op.a, op.b);
  }
  return RealInput(inputs);
}

Workload Prepare(const Activation& op) {
  using Function = Activation::Function;
  const float a = op.a;
  const float b = op.b;
  switch (op.function) {
    case Function::kSigmoid:
      return Elementwise([](float x) { return 1 / (1 + std::exp(-x)); });
    case Function::kTanh:
      return Elementwise([a, b](float x) { return a * std::tanh(b * x); });
    case Function::kLinear:
      return Elementwise([a, b](float x) { return a * x + b; });
    case Function::kRelu:
      return Elementwise([](float x) { return std::max(0.0F, x); });
    case Function::kBoundedRelu:
      return Elementwise([a, b](float x) { return std::min(a, std::max(b, x)); });
    case Function::kSoftRelu:
      // log(1 + exp(x)), in a form that cannot overflow.
      return Elementwise(
          [](float x) { return std::max(0.0F, x) + std::log1p(std::exp(-std::abs(x))); });
    case Function::kLeakyRelu:
      return Elementwise([a](float x) { return x > 0 ? x : a * x; });
    case Function::kAbs:
      return Elementwise([](float x) { return std::abs(x); });
    case Function::kSqrt:
      return Elementwise([](float x) { return std::sqrt(x); });
    case Function::kSquare:
      return Elementwise([](float x) { return x * x; });
    case Function::kElu:
      return Elementwise([a](float x) { return x >= 0 ? x : a * std::expm1(x); });
    case Function::kHardSwish:
      return Elementwise([](float x) { return x * std::clamp(x + 3, 0.0F, 6.0F) / 6; });
  }
  Refuse("there is no activation function {}", static_cast<int>(op.function));
}

}  // namespace inferlap::runtime::workloads
