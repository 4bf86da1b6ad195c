// Tensors: what they are, who owns their elements, and views of them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace inferlap::runtime {

enum class DataType : std::uint8_t {
  kFloat32,
  kUint8,  // Quantised, with an offset.
  kInt16,  // Quantised, symmetric about zero.
  kInt32,  // Plain integers at a scale of 1, and the biases of quantised layers.
};

// Which of four dimensions are batch, channels, height and width.
enum class Layout : std::uint8_t { kUnknown, kNchw, kNhwc };

// A stored integer q means (q - offset) * scale. Floats ignore it.
struct Quantization {
  float scale = 1;
  std::int32_t offset = 0;
  bool operator==(const Quantization&) const = default;
};

// The sizes of a tensor's dimensions, outermost first.
class Shape {
 public:
  static constexpr std::size_t kMaxRank = 6;

  Shape() = default;
  Shape(std::initializer_list<std::uint32_t> sizes);

  // Throws Error past kMaxRank.
  void Append(std::uint32_t size);

  [[nodiscard]] std::size_t Rank() const { return rank_; }
  // Saturates, so that no shape can pass for a small one.
  [[nodiscard]] std::uint64_t Elements() const;

  std::uint32_t operator[](std::size_t axis) const { return sizes_[axis]; }
  std::uint32_t& operator[](std::size_t axis) { return sizes_[axis]; }
  [[nodiscard]] std::span<const std::uint32_t> Sizes() const { return {sizes_.data(), rank_}; }
  bool operator==(const Shape&) const = default;

 private:
  std::array<std::uint32_t, kMaxRank> sizes_{};
  std::size_t rank_ = 0;
};

struct TensorInfo {
  Shape shape;
  DataType type = DataType::kFloat32;
  Layout layout = Layout::kUnknown;
  Quantization quantization;

  // Saturates, as Shape::Elements does.
  [[nodiscard]] std::uint64_t Bytes() const;
  bool operator==(const TensorInfo&) const = default;
};

// Elements that something else owns, aligned for their type. `bytes` is empty where only the
// description is known, as while shapes are inferred.
struct ConstTensorView {
  TensorInfo info;
  std::span<const std::byte> bytes;

  // The real number that an element stands for.
  [[nodiscard]] double At(std::size_t index) const;
};

struct TensorView {
  TensorInfo info;
  std::span<std::byte> bytes;

  operator ConstTensorView() const { return {info, bytes}; }
};

class Tensor {
 public:
  Tensor() = default;
  // All bytes are zero.
  explicit Tensor(const TensorInfo& info);
  // Quantises real numbers. Throws Error unless there is one for each element.
  Tensor(const TensorInfo& info, const std::vector<float>& values);
  // Every int32 keeps its value, which not all would as floats.
  static Tensor OfInt32(const Shape& shape, const std::vector<std::int32_t>& values);

  [[nodiscard]] const TensorInfo& Info() const { return info_; }
  // The real numbers that the elements stand for.
  [[nodiscard]] std::vector<float> Values() const;

  [[nodiscard]] TensorView MutableView() { return {info_, bytes_}; }
  [[nodiscard]] ConstTensorView View() const { return {info_, bytes_}; }
  operator ConstTensorView() const { return View(); }

 private:
  TensorInfo info_;
  std::vector<std::byte> bytes_;
};

// Uniform in [-bound, bound]. A seed gives the same numbers on every machine.
Tensor RandomTensor(const TensorInfo& info, std::uint64_t seed, float bound = 1);

std::string ToString(DataType type);                     // "float32"
std::string ToString(Layout layout);                     // "NHWC"
std::string ToString(const Quantization& quantization);  // "scale 0.5, offset 128"
std::string ToString(const Shape& shape);                // "[1,8,8,4]"
std::string ToString(const TensorInfo& info);            // "[1,8,8,4] float32 NHWC"
std::string ToString(const ConstTensorView& tensor);     // Its info and first values.

// The types above, which streams and so GoogleTest can print. For fmt, see format.hpp.
template <typename T>
inline constexpr bool kIsPrintable =
    std::is_same_v<T, DataType> || std::is_same_v<T, Layout> || std::is_same_v<T, Quantization> ||
    std::is_same_v<T, Shape> || std::is_same_v<T, TensorInfo> ||
    std::is_same_v<T, ConstTensorView> || std::is_same_v<T, TensorView> ||
    std::is_same_v<T, Tensor>;

std::ostream& operator<<(std::ostream& out, DataType type);
std::ostream& operator<<(std::ostream& out, Layout layout);
std::ostream& operator<<(std::ostream& out, const Quantization& quantization);
std::ostream& operator<<(std::ostream& out, const Shape& shape);
std::ostream& operator<<(std::ostream& out, const TensorInfo& info);
std::ostream& operator<<(std::ostream& out, const ConstTensorView& tensor);

}  // namespace inferlap::runtime
