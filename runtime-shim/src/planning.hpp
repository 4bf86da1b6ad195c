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

// Adds up the bytes of tensors before they are allocated.
class TensorMemory {
 public:
  explicit TensorMemory(std::uint64_t limit) : limit_(limit) {}

  [[nodiscard]] std::uint64_t Bytes() const { return bytes_; }
  // Each throws LimitError past the limit.
  void Add(const TensorInfo& info);
  void AddWeights(const Operator& op);

 private:
  std::uint64_t limit_;
  std::uint64_t bytes_ = 0;
};

}  // namespace inferlap::runtime
