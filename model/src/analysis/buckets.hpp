// Sorts durations into numbered buckets and takes the statistics of each.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "inferlap/model/stats.hpp"
#include "support/halves.hpp"
#include "support/large_vector.hpp"

namespace inferlap {

// How many values each half of some rows has for each bucket.
using BucketSizes = std::array<std::vector<std::size_t>, 2>;

// `feed(half, add)` must call `add(bucket, duration)` for every value in that half of its `size`
// rows. Their numbers are known beforehand, so that the values take one exact allocation.
template <typename Feed>
std::vector<Stats> StatsByBucket(const BucketSizes& sizes, std::size_t size, Feed feed) {
  const std::size_t buckets = sizes[0].size();
  BucketSizes ends = sizes;
  std::size_t total = 0;
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    for (std::vector<std::size_t>& half : ends) total += std::exchange(half[bucket], total);
  }
  LargeVector<Nanos> values(total);
  InHalves(size, [&](std::size_t half) {
    // A copy in this thread's own memory, so that the cores share no cache line.
    std::vector<std::size_t> next = ends.at(half);
    feed(half, [&](std::size_t bucket, Nanos duration) { values[next[bucket]++] = duration; });
    ends.at(half).swap(next);
  });

  std::vector<Stats> stats(buckets);
  InHalves(total, [&](std::size_t half) {
    for (std::size_t bucket = half; bucket < buckets; bucket += 2) {
      const std::size_t begin = bucket == 0 ? 0 : ends[1][bucket - 1];
      stats[bucket] = ComputeStats(std::span(values).subspan(begin, ends[1][bucket] - begin));
    }
  });
  return stats;
}

// The same, where `feed` has to run once more to count the values.
template <typename Feed>
std::vector<Stats> StatsByBucket(std::size_t buckets, std::size_t size, Feed feed) {
  BucketSizes sizes;
  InHalves(size, [&](std::size_t half) {
    std::vector<std::size_t> counts(buckets);
    feed(half, [&](std::size_t bucket, Nanos /*duration*/) { ++counts[bucket]; });
    sizes.at(half) = std::move(counts);
  });
  return StatsByBucket(sizes, size, feed);
}

// The same, for a `feed(add)` that cannot be split into halves.
template <typename Feed>
std::vector<Stats> StatsByBucket(std::size_t buckets, Feed feed) {
  return StatsByBucket(buckets, 0, [&](std::size_t half, auto add) {
    if (half == 0) feed(add);
  });
}

}  // namespace inferlap
