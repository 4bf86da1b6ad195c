// Tells which kernels ran in an inference that ran fewer than the first. A report files their times
// by position, so only names and durations can tell.
#pragma once

#include <cstdint>
#include <span>

#include "import/armnn/report/timings.hpp"

namespace inferlap::report {

enum class KernelIdentity : std::uint8_t { kAsFiled, kMoved, kUnknown };

// The samples come as if the kernels that did not run were the first ones. `first` has each
// kernel's time in the first inference, and `op` is the layer's operator.
KernelIdentity IdentifyKernels(std::string_view op, std::span<const Nanos> first, Timings& timings);

}  // namespace inferlap::report
