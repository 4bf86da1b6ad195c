// Turns one layer of a network file into an operator, once its inputs are known.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "inferlap/runtime/graph.hpp"
#include "network_file/fields.hpp"
#include "planning.hpp"

namespace inferlap::runtime {

// What holds for all layers of one file.
struct FileContext {
  Layout written_layout;  // In which the file gives shapes, axes and values.
  Layout layout;
  DataType written_type;
  DataType type;
  std::uint64_t seed;  // Moves on with each seeded tensor.
  TensorMemory memory;
};

// In the order of the Operator variant.
std::span<const std::string_view> OperatorNames();

// Sets the layer's operator and declared output. `kind` is a position in OperatorNames.
void ReadLayer(std::size_t kind, Fields& fields, Operands inputs, FileContext& file, Layer& layer);

}  // namespace inferlap::runtime
