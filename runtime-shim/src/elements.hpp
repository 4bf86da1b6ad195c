// Reads and writes the elements of any tensor as floats. Types and layouts end here, so that each
// workload is written once. Floats that are already in the wanted order are not copied.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "inferlap/runtime/tensor.hpp"

namespace inferlap::runtime {

enum class Order : std::uint8_t {
  kAsStored,
  kChannelsLast,  // An image as if its layout were NHWC.
};

// Calls `visit` with a zero of the C++ type that stores `type`.
template <typename Visit>
auto WithStoredType(DataType type, const Visit& visit) {
  if (type == DataType::kUint8) return visit(std::uint8_t{});
  if (type == DataType::kInt16) return visit(std::int16_t{});
  if (type == DataType::kInt32) return visit(std::int32_t{});
  return visit(float{});
}

// Dequantises.
class ElementReader {
 public:
  explicit ElementReader(const ConstTensorView& tensor, Order order = Order::kAsStored);
  ElementReader(const ElementReader&) = delete;
  ElementReader& operator=(const ElementReader&) = delete;

  const float& operator[](std::size_t index) const { return values_[index]; }
  [[nodiscard]] std::span<const float> All() const { return values_; }

 private:
  std::vector<float> converted_;
  std::span<const float> values_;
};

// Quantises, to the nearest step and within the type's range, when it is destroyed. Every element
// must have been set by then.
class ElementWriter {
 public:
  explicit ElementWriter(const TensorView& tensor, Order order = Order::kAsStored);
  ElementWriter(const ElementWriter&) = delete;
  ElementWriter& operator=(const ElementWriter&) = delete;
  ~ElementWriter();

  float& operator[](std::size_t index) { return values_[index]; }
  [[nodiscard]] std::span<float> All() { return values_; }

 private:
  TensorView tensor_;
  Order order_;
  std::vector<float> unconverted_;
  std::span<float> values_;
};

}  // namespace inferlap::runtime
