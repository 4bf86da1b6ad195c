// Which of ONNX's operators multiply, and which of their inputs.
#include <array>
#include <utility>

#include "inferlap/decoder/graph/graph.hpp"

namespace inferlap::graph {

Operands OperandsOfOnnx(std::string_view op) {
  // A quantised input is followed by its scale and its zero point.
  static constexpr auto kProducts = std::to_array<std::pair<std::string_view, Operands>>({
      {"Conv", {Form::kOIW}},
      {"FusedConv", {Form::kOIW}},
      {"ConvInteger", {Form::kOIW}},
      {"DeformConv", {Form::kOIW}},
      {"NhwcFusedConv", {Form::kOIW}},
      {"NhwcConv", {Form::kOWI}},
      {"QLinearConv", {Form::kOIW, 0, 3}},
      {"ConvTranspose", {Form::kTransposedIOW}},
      {"QLinearConvTranspose", {Form::kTransposedIOW, 0, 3}},
      {"MatMul", {Form::kMatrix}},
      {"FusedMatMul", {Form::kMatrix}},
      {"TransposeMatMul", {Form::kMatrix}},
      {"MatMulInteger", {Form::kMatrix}},
      {"MatMulIntegerToFloat", {Form::kMatrix}},
      {"DynamicQuantizeMatMul", {Form::kMatrix}},
      {"MatMulNBits", {Form::kMatrix}},
      {"MatMulBnb4", {Form::kMatrix}},
      {"QLinearMatMul", {Form::kMatrix, 0, 3}},
      {"Gemm", {Form::kMatrix}},
      {"FusedGemm", {Form::kMatrix}},
      {"GemmFastGelu", {Form::kMatrix}},
      {"GemmFloat8", {Form::kMatrix}},
      {"QGemm", {Form::kMatrix, 0, 3}},
  });
  for (const auto& [name, operands] : kProducts) {
    if (name == op) return operands;
  }
  return {};
}

}  // namespace inferlap::graph
