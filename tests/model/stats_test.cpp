#include "inferlap/model/stats.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "inferlap/model/units.hpp"

namespace inferlap::test {
namespace {

TEST(Stats, WorkedExample) {
  std::vector<Nanos> values{40, 10, 30, 20};
  const Stats stats = ComputeStats(values);
  EXPECT_EQ(std::tie(stats.count, stats.total, stats.min, stats.max), std::tuple(4U, 100, 10, 40));
  EXPECT_DOUBLE_EQ(stats.median, 25);
  EXPECT_DOUBLE_EQ(stats.p90, 37);
  EXPECT_DOUBLE_EQ(stats.p99, 39.7);
  EXPECT_DOUBLE_EQ(stats.stddev, std::sqrt(500.0 / 3));
}

TEST(Stats, QuantilesAgreeWithSortingWhateverTheTies) {
  std::mt19937 random(1);
  for (const unsigned distinct : {1U, 2U, 10U, 1'000'000U}) {
    std::vector<Nanos> values(5001);
    for (Nanos& value : values) value = static_cast<Nanos>(random() % distinct);
    const Stats stats = ComputeStats(values);
    std::sort(values.begin(), values.end());
    EXPECT_EQ(stats.median, values[2500]);
    EXPECT_EQ(stats.p90, values[4500]);
    EXPECT_EQ(stats.p99, values[4950]);
  }
}

TEST(Stats, ATotalSaturatesAndTheMeanStaysRight) {
  std::vector<Nanos> values(4, kMaxTime);
  const Stats stats = ComputeStats(values);
  EXPECT_EQ(stats.total, std::numeric_limits<Nanos>::max());
  EXPECT_DOUBLE_EQ(stats.mean, static_cast<double>(kMaxTime));
}

TEST(Units, RoundingNeverAddsADigit) {
  EXPECT_EQ(FormatDuration(999), "999 ns");
  EXPECT_EQ(FormatDuration(9'996), "10.0 µs");
  EXPECT_EQ(FormatDuration(999'600), "1.00 ms");
  EXPECT_EQ(FormatDuration(546'712'000), "546.7 ms");
  EXPECT_EQ(FormatDuration(-2.5e9), "-2.50 s");
  EXPECT_EQ(FormatBytes(999'999), "1.00 MB");
  EXPECT_EQ(FormatCount(1'234'567, "layer"), "1,234,567 layers");
}

}  // namespace
}  // namespace inferlap::test
