// The names that a .tflite file gives as numbers.
#pragma once

#include <cstdint>
#include <string>

#include "inferlap/decoder/graph/graph.hpp"

namespace inferlap::graph::tflite {

std::string OperatorName(std::int32_t code);
std::string TypeName(std::uint8_t code);
Operands OperandsOf(std::string_view op);

}  // namespace inferlap::graph::tflite
