// Exact statistics of durations.
#pragma once

#include <cstdint>
#include <span>

#include "inferlap/model/model.hpp"

namespace inferlap {

// All in nanoseconds. With a count of 0 nothing else has meaning; the deviation needs 2.
struct Stats {
  std::uint64_t count = 0;
  Nanos total = 0;  // Saturates.
  Nanos min = 0;
  Nanos max = 0;
  double median = 0;
  double mean = 0;
  double p90 = 0;
  double p99 = 0;
  double stddev = 0;  // The sample's.
};

// Reorders `values`.
Stats ComputeStats(std::span<Nanos> values);

// Interpolates linearly, as NumPy does. `fraction` is in [0, 1]. Reorders `values`, which must
// not be empty.
double Quantile(std::span<Nanos> values, double fraction);
double Quantile(std::span<double> values, double fraction);

}  // namespace inferlap
