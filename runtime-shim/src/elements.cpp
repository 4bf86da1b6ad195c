#include "elements.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "image.hpp"

namespace inferlap::runtime {
namespace {

bool IsRearranged(const TensorInfo& info, Order order) {
  return order == Order::kChannelsLast && info.layout == Layout::kNchw;
}

bool NeedsConversion(const TensorInfo& info, Order order) {
  return info.type != DataType::kFloat32 || IsRearranged(info, order);
}

// Calls `visit` with each element's position in `order`, and its position as stored.
template <typename Visit>
void ForEachElement(const TensorInfo& info, Order order, const Visit& visit) {
  if (!IsRearranged(info, order)) {
    const std::size_t count = info.shape.Elements();
    for (std::size_t i = 0; i < count; ++i) visit(i, i);
    return;
  }
  const Image image = ImageOf(info);
  const std::size_t plane = std::size_t{image.height} * image.width;
  std::size_t position = 0;
  for (std::size_t batch = 0; batch < image.batches; ++batch) {
    for (std::size_t pixel = 0; pixel < plane; ++pixel) {
      for (std::size_t channel = 0; channel < image.channels; ++channel) {
        visit(position++, (batch * image.channels + channel) * plane + pixel);
      }
    }
  }
}

template <typename Stored>
float Dequantize(Stored stored, Quantization quantization) {
  if constexpr (std::is_integral_v<Stored>) {
    return static_cast<float>(std::int64_t{stored} - quantization.offset) * quantization.scale;
  } else {
    return stored;
  }
}

// Halves round away from zero, as in Arm NN. NaN becomes zero.
template <typename Stored>
Stored Quantize(float value, Quantization quantization) {
  if constexpr (std::is_integral_v<Stored>) {
    using Range = std::numeric_limits<Stored>;
    const float steps = value / quantization.scale;
    const double rounded = std::isnan(steps) ? 0 : std::round(steps);
    return static_cast<Stored>(
        std::clamp<double>(rounded + quantization.offset, Range::lowest(), Range::max()));
  } else {
    return value;
  }
}

}  // namespace

ElementReader::ElementReader(const ConstTensorView& tensor, Order order) {
  const TensorInfo& info = tensor.info;
  if (!NeedsConversion(info, order)) {
    values_ = {reinterpret_cast<const float*>(tensor.bytes.data()), info.shape.Elements()};
    return;
  }
  converted_.resize(info.shape.Elements());
  values_ = converted_;
  WithStoredType(info.type, [&]<typename Stored>(Stored) {
    const auto* stored = reinterpret_cast<const Stored*>(tensor.bytes.data());
    ForEachElement(info, order, [&](std::size_t to, std::size_t from) {
      converted_[to] = Dequantize(stored[from], info.quantization);
    });
  });
}

ElementWriter::ElementWriter(const TensorView& tensor, Order order)
    : tensor_(tensor), order_(order) {
  if (NeedsConversion(tensor.info, order)) {
    unconverted_.resize(tensor.info.shape.Elements());
    values_ = unconverted_;
  } else {
    values_ = {reinterpret_cast<float*>(tensor.bytes.data()), tensor.info.shape.Elements()};
  }
}

ElementWriter::~ElementWriter() {
  if (unconverted_.empty()) return;
  WithStoredType(tensor_.info.type, [&]<typename Stored>(Stored) {
    auto* stored = reinterpret_cast<Stored*>(tensor_.bytes.data());
    ForEachElement(tensor_.info, order_, [&](std::size_t from, std::size_t to) {
      stored[to] = Quantize<Stored>(unconverted_[from], tensor_.info.quantization);
    });
  });
}

}  // namespace inferlap::runtime
