// The arithmetic that the gate and the history share. No list that is passed in may be empty.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace inferlap::gate {

using Values = std::vector<double>;

// A shift of more than this many standard errors is taken to be more than noise.
inline constexpr double kSureErrors = 2;

double Mean(std::span<const double> values);
// The sum of squared distances from the mean.
double SumOfSquares(std::span<const double> values);
double QuantileOf(Values values, double fraction);
double Median(Values values);
// The median of the values' distances from their own median.
double MedianDeviation(Values values);
// Returns `count` evenly spaced quantiles from the minimum to the maximum, and sorts only once.
Values EvenQuantiles(Values values, std::size_t count);
double WeightedMedian(std::span<const double> values, std::span<const double> weights);

// The logarithm of a time. A coarse timer gives 0, which counts as one nanosecond.
double LogTime(double nanoseconds);

// Collects one number from each item. `get` is a function or a pointer to a member.
template <typename Items, typename Get>
Values Each(const Items& items, Get get) {
  Values values;
  values.reserve(items.size());
  for (const auto& item : items) values.push_back(std::invoke(get, item));
  return values;
}

}  // namespace inferlap::gate
