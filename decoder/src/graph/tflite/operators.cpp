#include "graph/tflite/operators.hpp"

#include <algorithm>

namespace inferlap::graph::tflite {
namespace {

// Empty if the list has no such word.
std::string WordAt(std::string_view list, std::int64_t position) {
  for (; position > 0 && !list.empty(); --position) list.remove_prefix(list.find(' ') + 1);
  return std::string(position < 0 ? "" : list.substr(0, list.find(' ')));
}

}  // namespace

std::string OperatorName(std::int32_t code) {
  // Ten to a line, from 0.
  // clang-format off
  constexpr std::string_view kNames =
      "ADD AVERAGE_POOL_2D CONCATENATION CONV_2D DEPTHWISE_CONV_2D DEPTH_TO_SPACE DEQUANTIZE "
          "EMBEDDING_LOOKUP FLOOR FULLY_CONNECTED "
      "HASHTABLE_LOOKUP L2_NORMALIZATION L2_POOL_2D LOCAL_RESPONSE_NORMALIZATION LOGISTIC "
          "LSH_PROJECTION LSTM MAX_POOL_2D MUL RELU "
      "RELU_N1_TO_1 RELU6 RESHAPE RESIZE_BILINEAR RNN SOFTMAX SPACE_TO_DEPTH SVDF TANH "
          "CONCAT_EMBEDDINGS "
      "SKIP_GRAM CALL CUSTOM EMBEDDING_LOOKUP_SPARSE PAD UNIDIRECTIONAL_SEQUENCE_RNN GATHER "
          "BATCH_TO_SPACE_ND SPACE_TO_BATCH_ND TRANSPOSE "
      "MEAN SUB DIV SQUEEZE UNIDIRECTIONAL_SEQUENCE_LSTM STRIDED_SLICE BIDIRECTIONAL_SEQUENCE_RNN "
          "EXP TOPK_V2 SPLIT "
      "LOG_SOFTMAX DELEGATE BIDIRECTIONAL_SEQUENCE_LSTM CAST PRELU MAXIMUM ARG_MAX MINIMUM LESS NEG "
      "PADV2 GREATER GREATER_EQUAL LESS_EQUAL SELECT SLICE SIN TRANSPOSE_CONV SPARSE_TO_DENSE TILE "
      "EXPAND_DIMS EQUAL NOT_EQUAL LOG SUM SQRT RSQRT SHAPE POW ARG_MIN "
      "FAKE_QUANT REDUCE_PROD REDUCE_MAX PACK LOGICAL_OR ONE_HOT LOGICAL_AND LOGICAL_NOT UNPACK "
          "REDUCE_MIN "
      "FLOOR_DIV REDUCE_ANY SQUARE ZEROS_LIKE FILL FLOOR_MOD RANGE RESIZE_NEAREST_NEIGHBOR "
          "LEAKY_RELU SQUARED_DIFFERENCE "
      "MIRROR_PAD ABS SPLIT_V UNIQUE CEIL REVERSE_V2 ADD_N GATHER_ND COS WHERE "
      "RANK ELU REVERSE_SEQUENCE MATRIX_DIAG QUANTIZE MATRIX_SET_DIAG ROUND HARD_SWISH IF WHILE "
      "NON_MAX_SUPPRESSION_V4 NON_MAX_SUPPRESSION_V5 SCATTER_ND SELECT_V2 DENSIFY SEGMENT_SUM "
          "BATCH_MATMUL PLACEHOLDER_FOR_GREATER_OP_CODES CUMSUM CALL_ONCE "
      "BROADCAST_TO RFFT2D CONV_3D IMAG REAL COMPLEX_ABS HASHTABLE HASHTABLE_FIND HASHTABLE_IMPORT "
          "HASHTABLE_SIZE "
      "REDUCE_ALL CONV_3D_TRANSPOSE VAR_HANDLE READ_VARIABLE ASSIGN_VARIABLE BROADCAST_ARGS "
          "RANDOM_STANDARD_NORMAL BUCKETIZE RANDOM_UNIFORM MULTINOMIAL "
      "GELU DYNAMIC_UPDATE_SLICE RELU_0_TO_1 UNSORTED_SEGMENT_PROD UNSORTED_SEGMENT_MAX "
          "UNSORTED_SEGMENT_SUM ATAN2 UNSORTED_SEGMENT_MIN SIGN BITCAST "
      "BITWISE_XOR RIGHT_SHIFT ";
  // clang-format on
  const std::string name = WordAt(kNames, code);
  return name.empty() ? "BUILTIN_" + std::to_string(code) : name;
}

std::string TypeName(std::uint8_t code) {
  return WordAt(
      "float32 float16 int32 uint8 int64 string bool int16 complex64 int8 float64 complex128 "
      "uint64 resource variant uint32 uint16 int4 bfloat16 int2 uint4 float8e4m3fn float8e5m2 ",
      code);
}

Operands OperandsOf(std::string_view op) {
  if (op == "CONV_2D") return {Form::kOWI};
  if (op == "DEPTHWISE_CONV_2D") return {Form::kDepthwise1WO};
  if (op == "CONV_3D") return {Form::kWIO};
  // Their first input is the shape of the output.
  if (op == "TRANSPOSE_CONV") return {Form::kTransposedOWI, 2};
  if (op == "CONV_3D_TRANSPOSE") return {Form::kTransposedWOI, 2};
  if (op == "FULLY_CONNECTED") return {Form::kFullyConnected};
  if (op == "BATCH_MATMUL") return {Form::kMatrix};
  return {};
}

}  // namespace inferlap::graph::tflite
