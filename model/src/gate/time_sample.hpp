// Makes the sample of a time of which only one figure is known.
#pragma once

#include <algorithm>
#include <cstdint>

#include "inferlap/model/gate.hpp"

namespace inferlap::gate {

inline TimeSample SingleTime(double time) {
  return {.count = 1, .fastest = time, .median = time, .p90 = time, .p99 = time, .sorted = {time}};
}

inline TimeSample AverageTime(double time, std::uint64_t inferences) {
  TimeSample sample = SingleTime(time);
  sample.count = std::max<std::uint64_t>(inferences, 1);
  sample.is_average = true;
  return sample;
}

}  // namespace inferlap::gate
