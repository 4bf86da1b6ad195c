// GPU kernels have C++ names of hundreds of characters.
#pragma once

#include <string>

namespace inferlap::chrome {

// The function's own name, and what it was made for where that tells two of them apart:
// "elementwise_kernel<CUDAFunctor_add>". Empty if the name is no C++ function's.
std::string ShortKernelName(const std::string& name);

}  // namespace inferlap::chrome
