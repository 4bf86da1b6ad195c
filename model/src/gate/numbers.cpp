#include "gate/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "inferlap/model/stats.hpp"

namespace inferlap::gate {

double Mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double SumOfSquares(std::span<const double> values) {
  const double mean = Mean(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum;
}

double QuantileOf(Values values, double fraction) { return Quantile(std::span(values), fraction); }

double Median(Values values) { return QuantileOf(std::move(values), 0.5); }

double MedianDeviation(Values values) {
  const double median = Median(values);
  for (double& value : values) value = std::abs(value - median);
  return Median(std::move(values));
}

Values EvenQuantiles(Values values, std::size_t count) {
  std::sort(values.begin(), values.end());
  const std::size_t last = values.size() - 1;
  const std::size_t steps = std::max<std::size_t>(count - 1, 1);
  Values quantiles(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t below = i * last / steps;
    quantiles[i] = std::lerp(values[below], values[std::min(below + 1, last)],
                             static_cast<double>(i * last % steps) / static_cast<double>(steps));
  }
  return quantiles;
}

double WeightedMedian(std::span<const double> values, std::span<const double> weights) {
  std::vector<std::pair<double, double>> sorted(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) sorted[i] = {values[i], weights[i]};
  std::sort(sorted.begin(), sorted.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  double remaining = std::accumulate(weights.begin(), weights.end(), 0.0) / 2;
  for (const auto& [value, weight] : sorted) {
    remaining -= weight;
    if (remaining <= 0) return value;
  }
  return sorted.back().first;
}

double LogTime(double nanoseconds) { return std::log(std::max(nanoseconds, 1.0)); }

}  // namespace inferlap::gate
