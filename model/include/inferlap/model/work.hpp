// How much a layer has to do, as far as shapes tell, and how fast it does it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace inferlap {

struct Layer;
struct Model;

enum class ProductKind : std::uint8_t {
  kConvolution,
  kPointwise,
  kDepthwise,
  kGrouped,
  kTransposed,
  kMatrix,
  kAttention,
};

// "depthwise convolution", "matrix product" and so on.
std::string_view NameOf(ProductKind kind);

// The size of a convolution or a matrix product. The four multiply to its multiply-accumulates.
struct Product {
  ProductKind kind{};
  std::uint64_t positions = 0;  // Places in the image, or rows, of the whole batch.
  std::uint64_t outputs = 0;    // Channels, or columns.
  std::uint64_t inputs = 0;     // The channels that each output reads.
  std::uint64_t window = 1;     // The places that each output reads.
};

// Of one execution.
struct Work {
  bool multiplies = false;             // It convolves or multiplies matrices, of whatever size.
  std::optional<std::uint64_t> macs;   // Multiply-accumulates.
  std::optional<std::uint64_t> bytes;  // Each tensor that it reads or writes, once.
  std::optional<Product> product;      // Where it is just one.
  // Of its first input. Empty if unknown.
  std::string data_type;
  std::string layout;
  std::string kernel;  // Where a model file names it. Kernels that were timed are in the Model.
};

// From the model file if one was joined, and else from the shapes in the profile.
Work WorkOf(const Model& model, const Layer& layer);

}  // namespace inferlap
