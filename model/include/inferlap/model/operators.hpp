// One vocabulary for the operators that runtimes and back ends spell differently.
#pragma once

#include <string_view>

namespace inferlap {

// "Convolution" for "Convolution2d", "Conv", "CONV_2D" and "aten::conv2d". An operator that the
// vocabulary lacks keeps its name, without any namespace; the result then points into `op`.
//
// A word is as coarse as the coarsest runtime makes it: one has a single "Activation" and
// "Pooling2d". ONNX and PyTorch do not say which of their convolutions are depthwise.
std::string_view CommonOperator(std::string_view op);

}  // namespace inferlap
