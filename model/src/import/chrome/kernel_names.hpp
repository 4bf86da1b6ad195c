// GPU kernels have C++ names of hundreds of characters.
#pragma once

#include <string>

namespace inferlap::chrome {

// The function's own name, and what it was made for where that tells two of them apart:
// "elementwise_kernel<CUDAFunctor_add>". Empty if the name is not that of a C++ function.
std::string ShortKernelName(const std::string& name);

}  // namespace inferlap::chrome
