// The arithmetic that the gate's steps share. No list may be empty.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace inferlap::gate {

using Values = std::vector<double>;

double Mean(std::span<const double> values);
// The sum of squared distances from the mean.
double Scatter(std::span<const double> values);
double QuantileOf(Values values, double fraction);
double Median(Values values);
// `count` quantiles from the minimum to the maximum, for the price of one sort.
Values EvenQuantiles(Values values, std::size_t count);
double WeightedMedian(std::span<const double> values, std::span<const double> weights);

// The logarithm of a time. A coarse timer gives 0, which counts as one nanosecond.
double LogTime(double nanoseconds);

// What `get` gives for each item.
template <typename Items, typename Get>
Values Each(const Items& items, Get get) {
  Values values;
  values.reserve(items.size());
  for (const auto& item : items) values.push_back(get(item));
  return values;
}

}  // namespace inferlap::gate
