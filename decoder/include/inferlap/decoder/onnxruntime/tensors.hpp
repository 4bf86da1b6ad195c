// The tensors that an event of ONNX Runtime lists in "input_type_shape" or "output_type_shape".
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace inferlap::onnxruntime {

struct Tensor {
  std::string type;   // Such as "float".
  std::string shape;  // Such as "[1,3,160,160]".
};

// Reads JSON such as [{"float":[1,3,160,160]}]. An element of any other form is skipped.
std::vector<Tensor> ReadTensors(std::string_view json);

}  // namespace inferlap::onnxruntime
