#include "inferlap/runtime/tensor.hpp"

#include <algorithm>
#include <limits>
#include <random>

#include "elements.hpp"
#include "refuse.hpp"

namespace inferlap::runtime {
namespace {

std::uint64_t SaturatingProduct(std::uint64_t a, std::uint64_t b) {
  std::uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? std::numeric_limits<std::uint64_t>::max()
                                                : product;
}

const TensorInfo& WithValueCount(const TensorInfo& info, std::size_t count) {
  if (count != info.shape.Elements()) {
    Refuse("expected {} values for the shape {}, but got {}", info.shape.Elements(), info.shape,
           count);
  }
  return info;
}

}  // namespace

Shape::Shape(std::initializer_list<std::uint32_t> sizes) {
  for (const std::uint32_t size : sizes) Append(size);
}

void Shape::Append(std::uint32_t size) {
  if (rank_ == kMaxRank) Refuse("a tensor has at most {} dimensions", kMaxRank);
  sizes_[rank_++] = size;
}

std::uint64_t Shape::Elements() const {
  std::uint64_t count = rank_ == 0 ? 0 : 1;
  for (const std::uint32_t size : Sizes()) count = SaturatingProduct(count, size);
  return count;
}

std::uint64_t TensorInfo::Bytes() const {
  return SaturatingProduct(shape.Elements(),
                           WithStoredType(type, [](auto zero) { return sizeof zero; }));
}

double ConstTensorView::At(std::size_t index) const {
  const double stored = WithStoredType(info.type, [&]<typename Stored>(Stored) -> double {
    if (index >= bytes.size() / sizeof(Stored)) Refuse("{} has no element {}", info, index);
    return reinterpret_cast<const Stored*>(bytes.data())[index];
  });
  if (info.type == DataType::kFloat32) return stored;
  return (stored - info.quantization.offset) * info.quantization.scale;
}

Tensor::Tensor(const TensorInfo& info) : info_(info), bytes_(info.Bytes()) {}

Tensor::Tensor(const TensorInfo& info, const std::vector<float>& values)
    : Tensor(WithValueCount(info, values.size())) {
  ElementWriter writer(MutableView());
  std::copy(values.begin(), values.end(), writer.All().begin());
}

Tensor Tensor::OfInt32(const Shape& shape, const std::vector<std::int32_t>& values) {
  Tensor tensor(WithValueCount({shape, DataType::kInt32}, values.size()));
  const auto bytes = std::as_bytes(std::span(values));
  std::copy(bytes.begin(), bytes.end(), tensor.bytes_.begin());
  return tensor;
}

std::vector<float> Tensor::Values() const {
  const ElementReader reader(View());
  return {reader.All().begin(), reader.All().end()};
}

Tensor RandomTensor(const TensorInfo& info, std::uint64_t seed, float bound) {
  Tensor tensor(info);
  {
    // The standard fixes the engine's numbers, but not those of its distributions.
    std::mt19937_64 engine(seed);
    // An image gets the same pixels in either layout.
    ElementWriter writer(tensor.MutableView(),
                         info.shape.Rank() == 4 ? Order::kChannelsLast : Order::kAsStored);
    for (float& value : writer.All()) {
      value = (static_cast<float>(engine() >> 40) * 0x1p-23F - 1) * bound;
    }
  }
  return tensor;
}

}  // namespace inferlap::runtime
