// What is settled about a layer before it runs. The interpreter and the file reader share it.
#pragma once

#include <cstdint>
#include <string>

#include "inferlap/runtime/graph.hpp"
#include "inferlap/runtime/interpreter.hpp"

namespace inferlap::runtime {

// How an error names a layer: layer "stem" (Convolution2d).
std::string PlaceOf(std::string_view name, std::string_view op);
std::string PlaceOf(const Layer& layer);

// The layer's output, inferred and held against what the layer declares. It has bytes only if they
// are known without a run. Refuses with the reason.
ConstTensorView PlanOutput(const Layer& layer, Operands inputs, Shapes shapes = Shapes::kStatic);

// Counts tensors before they are allocated.
class TensorBudget {
 public:
  explicit TensorBudget(std::uint64_t limit) : limit_(limit) {}

  [[nodiscard]] std::uint64_t Spent() const { return spent_; }
  // Each throws LimitError past the limit.
  void Spend(const TensorInfo& info);
  void SpendOnWeights(const Operator& op);

 private:
  std::uint64_t limit_;
  std::uint64_t spent_ = 0;
};

}  // namespace inferlap::runtime
