// Networks described in JSON, and those that come with inferlap. docs/runtime.md has the format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "inferlap/runtime/graph.hpp"
#include "inferlap/runtime/interpreter.hpp"

namespace inferlap::runtime {

inline constexpr std::size_t kMaxNetworkFileBytes = std::size_t{16} << 20;

struct NetworkOptions {
  // In place of the file's. Its shapes, axes and values are rearranged to mean the same.
  std::optional<Layout> layout;
  // In place of the file's. Its quantisations, which were for another type, then go unused.
  std::optional<DataType> type;
  std::uint64_t seed = 1;  // Of the weights.
  // For all weights and layers' outputs together. It is checked before they are allocated.
  std::uint64_t max_tensor_bytes = kDefaultMaxTensorBytes;
};

// Gives a graph that an Interpreter accepts. Throws Error with `name`, the layer and the cause.
Graph ParseNetwork(std::string_view text, std::string_view name,
                   const NetworkOptions& options = {});

// Each takes the name that ToString gives, in either case. Throws Error with the choices.
Layout ParseLayout(std::string_view name);
DataType ParseDataType(std::string_view name);

struct BundledNetwork {
  std::string_view name;
  std::string_view description;
  std::string (*text)();  // Its network file.
};

std::span<const BundledNetwork> BundledNetworks();
// Null if there is none.
const BundledNetwork* FindBundledNetwork(std::string_view name);

}  // namespace inferlap::runtime
