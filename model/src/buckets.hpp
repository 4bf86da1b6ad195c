// Sorts durations into numbered buckets and takes the statistics of each.
#pragma once

#include <future>
#include <numeric>
#include <vector>

#include "inferlap/model/stats.hpp"
#include "large_vector.hpp"

namespace inferlap {

// `feed(add)` must call `add(bucket, duration)` for every value. It runs twice, first to count, so
// that the values take one exact allocation.
template <typename Feed>
std::vector<Stats> StatsByBucket(std::size_t buckets, Feed feed) {
  std::vector<std::size_t> ends(buckets);
  feed([&](std::size_t bucket, Nanos /*duration*/) { ++ends[bucket]; });
  LargeVector<Nanos> values(std::reduce(ends.begin(), ends.end()));
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::size_t{0});
  feed([&](std::size_t bucket, Nanos duration) { values[ends[bucket]++] = duration; });

  std::vector<Stats> stats(buckets);
  const auto compute = [&](std::size_t first, std::size_t step) {
    for (std::size_t bucket = first; bucket < buckets; bucket += step) {
      const std::size_t begin = bucket == 0 ? 0 : ends[bucket - 1];
      stats[bucket] = ComputeStats(std::span(values).subspan(begin, ends[bucket] - begin));
    }
  };
  constexpr std::size_t kWorthAThread = 200'000;
  if (values.size() < kWorthAThread) {
    compute(0, 1);
  } else {
    std::future<void> odd = std::async(std::launch::async, compute, 1, 2);
    compute(0, 2);
    odd.get();
  }
  return stats;
}

}  // namespace inferlap
