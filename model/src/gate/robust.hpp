// Averages and spreads that a few wild values cannot move. No list may be empty.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace inferlap::gate {

// The median absolute deviation of normal values, times this, is their standard deviation.
inline constexpr double kMadToDeviation = 1.4826;
// The machine's speed is read from at least this many layers, none outweighing the others.
inline constexpr std::size_t kSpeedLayers = 8;

double Median(std::vector<double> values);
// `count` quantiles from the minimum to the maximum, for the price of one sort.
std::vector<double> EvenQuantiles(std::vector<double> values, std::size_t count);
double WeightedMedian(std::span<const double> values, std::span<const double> weights);
// The standard deviation, from the weighted median distance to `centre`.
double WeightedSpread(std::span<const double> values, std::span<const double> weights,
                      double centre);

// How much each layer tells of the machine's speed. Long layers are the steadier, so that is its
// time, but no more than the time of the kSpeedLayers-th longest.
std::vector<double> SpeedWeights(std::vector<double> times);

// The logarithm of a time. A coarse timer gives 0, which counts as one nanosecond.
double LogTime(double nanoseconds);

}  // namespace inferlap::gate
