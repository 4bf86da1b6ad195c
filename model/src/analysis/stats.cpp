#include "inferlap/model/stats.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace inferlap {
namespace {

// Partitions without a branch on the data, which on timings would be mispredicted half the time.
template <typename Number, typename Predicate>
std::span<Number> MoveToFront(std::span<Number> values, Predicate belongs) {
  std::size_t count = 0;
  for (Number& slot : values) {
    const Number value = slot;
    slot = values[count];
    values[count] = value;
    count += belongs(value) ? 1 : 0;
  }
  return values.first(count);
}

// A value whose rank is likely to lie just beyond `rank`, seen from the nearer end. Partitioning at
// it then leaves few values on the side that still has to be searched.
template <typename Number>
Number PivotFor(std::span<Number> values, std::size_t rank) {
  constexpr std::size_t kSamples = 15;
  const std::size_t stride = values.size() / kSamples;
  std::array<Number, kSamples> samples{};
  for (std::size_t i = 0; i < kSamples; ++i) samples[i] = values[i * stride + stride / 2];
  const std::size_t nearest = std::min(rank / stride, kSamples - 1);
  const std::size_t chosen =
      nearest < kSamples / 2 ? nearest + 1 : std::max(nearest - 1, kSamples / 2);
  std::nth_element(samples.data(), &samples[chosen], samples.data() + kSamples);
  return samples[chosen];
}

// As std::nth_element, to which it leaves short ranges and unlucky pivots.
template <typename Number>
void PlaceRank(std::span<Number> values, std::size_t rank) {
  for (int rounds = 0; values.size() > 64 && rounds < 64; ++rounds) {
    const Number pivot = PivotFor(values, rank);
    std::size_t below = MoveToFront(values, [=](Number x) { return x < pivot; }).size();
    if (rank < below) {
      values = values.first(below);
      continue;
    }
    if (below == 0) {
      below = MoveToFront(values, [=](Number x) { return x == pivot; }).size();
      if (rank < below) return;
    }
    values = values.subspan(below);
    rank -= below;
  }
  std::nth_element(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(rank),
                   values.end());
}

// `settled` says how many values at the front are known to be the smallest. Rising fractions
// therefore each search only what is above the last.
template <typename Number>
double NextQuantile(std::span<Number> values, double fraction, std::size_t& settled) {
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto rank = static_cast<std::size_t>(position);
  PlaceRank(values.subspan(settled), rank - settled);
  settled = rank;
  const auto low = static_cast<double>(values[rank]);
  const double weight = position - static_cast<double>(rank);
  if (weight == 0) return low;
  Number high = values[rank + 1];
  for (const Number value : values.subspan(rank + 1)) high = std::min(high, value);
  return low + (static_cast<double>(high) - low) * weight;
}

}  // namespace

Stats ComputeStats(std::span<Nanos> values) {
  Stats stats;
  if (values.empty()) return stats;
  stats.count = values.size();
  stats.min = stats.max = values.front();
  __extension__ __int128 total = 0;
  for (const Nanos value : values) {
    total += value;
    stats.min = std::min(stats.min, value);
    stats.max = std::max(stats.max, value);
  }
  constexpr Nanos kMost = std::numeric_limits<Nanos>::max();
  stats.total = static_cast<Nanos>(std::clamp<decltype(total)>(total, -kMost, kMost));
  const auto count = static_cast<double>(values.size());
  stats.mean = static_cast<double>(total) / count;

  double squares = 0;
  for (const Nanos value : values) {
    const double deviation = static_cast<double>(value) - stats.mean;
    squares += deviation * deviation;
  }
  if (values.size() > 1) stats.stddev = std::sqrt(squares / (count - 1));

  std::size_t settled = 0;
  stats.median = NextQuantile(values, 0.5, settled);
  stats.p90 = NextQuantile(values, 0.9, settled);
  stats.p99 = NextQuantile(values, 0.99, settled);
  return stats;
}

double Quantile(std::span<Nanos> values, double fraction) {
  std::size_t settled = 0;
  return NextQuantile(values, fraction, settled);
}

double Quantile(std::span<double> values, double fraction) {
  std::size_t settled = 0;
  return NextQuantile(values, fraction, settled);
}

}  // namespace inferlap
