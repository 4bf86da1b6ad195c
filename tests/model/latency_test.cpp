// Histograms, explanations and thinning, on runs whose answers follow from arithmetic.
#include "inferlap/model/latency.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "inferlap/model/load.hpp"
#include "inferlap/model/thinning.hpp"
#include "support/fixtures.hpp"

namespace inferlap::latency_test {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;

// One network. Each row gives one inference's layer times; it takes 10 ns more than their sum.
Model RunOf(const std::vector<std::vector<Nanos>>& rows) {
  Model model;
  const NetworkId network = model.networks.Add({.process = model.processes.Add({})});
  for (std::size_t i = 0; i < rows.front().size(); ++i) {
    model.networks[network].layers.push_back(model.layers.Add({.network = network}));
  }
  Nanos now = 0;
  for (const std::vector<Nanos>& row : rows) {
    const InferenceId id = model.inferences.Add(
        {.span = {now, std::accumulate(row.begin(), row.end(), Nanos{10})},
         .network = network,
         .number = static_cast<std::uint32_t>(model.inferences.size()),
         .first_execution = static_cast<std::uint32_t>(model.executions.size()),
         .execution_count = static_cast<std::uint32_t>(row.size())});
    model.networks[network].inferences.push_back(id);
    for (std::size_t i = 0; i < row.size(); ++i) {
      model.executions.Add({.span = {now, row[i]}, .layer = LayerId(i), .inference = id});
      now += row[i];
    }
    now += 10;
  }
  return model;
}

std::uint64_t CountIn(const Histogram& histogram) {
  return std::accumulate(histogram.bins.begin(), histogram.bins.end(), histogram.above);
}

// The executions are counted in two halves, and their middle lies inside the second inference.
TEST(LayerTimes, AddUpTheExecutionsOfAnInferenceInTheMiddle) {
  Model model = RunOf({{100, 1}, {20, 30}, {7, 2}});
  model.executions[3].layer = LayerId(0);
  const Summary summary = Summarize(model, {.warmup = 0});
  const LayerSummary& layer = summary.networks[0].layers[0];
  EXPECT_EQ(layer.executions, 4);
  EXPECT_EQ(layer.time.count, 3);
  EXPECT_EQ(layer.per_inference, 50);
  // The other layer ran in only two of the three inferences, and so takes its mean.
  EXPECT_EQ(summary.networks[0].layers_time, 50 + (1 + 2) / 3);
}

TEST(Histograms, SpreadEvenValuesEvenly) {
  std::vector<Nanos> values(240);
  std::iota(values.begin(), values.end(), 1000);
  const Histogram histogram = MakeHistogram(values);
  EXPECT_THAT(histogram, FieldsAre(1000, 1239, std::vector<std::uint64_t>(24, 10), 0));
}

TEST(Histograms, CountAFarOutlierApart) {
  std::vector<Nanos> values(100);
  std::iota(values.begin(), values.end(), 1000);
  values.push_back(kMaxTime);
  const Histogram histogram = MakeHistogram(values);
  // The quartiles are 1025 and 1075.
  EXPECT_EQ(histogram.high, 1075 + 3 * 50);
  EXPECT_EQ(histogram.above, 1U);
  EXPECT_EQ(CountIn(histogram), 101U);
}

TEST(Histograms, TakeEqualValuesAndNone) {
  std::vector<Nanos> values(5, 7);
  EXPECT_EQ(MakeHistogram(values).bins.front(), 5U);
  EXPECT_TRUE(MakeHistogram({}).bins.empty());
}

TEST(Histograms, CountWhatTheSummaryCounts) {
  const Model model = Load(test::FixturePath("captures/dropped.bin"));
  const Summary summary = Summarize(model, {.warmup = 3});
  const NetworkSpread spread = MeasureSpread(model, summary).front();
  const NetworkSummary& network = summary.networks.front();
  EXPECT_EQ(CountIn(spread.inferences), network.inferences.count);
  ASSERT_EQ(spread.layers.size(), network.layers.size());
  for (std::size_t i = 0; i < spread.layers.size(); ++i) {
    EXPECT_EQ(CountIn(spread.layers[i]), network.layers[i].cost.count);
    EXPECT_EQ(spread.layers[i].low, network.layers[i].cost.min);
  }
}

TEST(Explanations, NameTheLayersThatAddedMost) {
  const std::vector<Nanos> usual = {100, 200, 300, 400};
  const Model model = RunOf({usual, usual, {105, 290, 250, 430}, usual, usual});
  const Summary summary = Summarize(model);
  const std::vector<InferenceId> slowest = MeasureSpread(model, summary).front().slowest;
  ASSERT_EQ(slowest.front(), InferenceId(2));

  const Explanation explanation = ExplainInferences(model, summary, slowest, 2).front();
  EXPECT_EQ(explanation.excess, 5 + 90 - 50 + 30);
  EXPECT_THAT(explanation.parts,
              ElementsAre(FieldsAre(LayerId(1), 290, 90), FieldsAre(LayerId(3), 430, 30)));
  EXPECT_EQ(explanation.rest, 5 - 50);
}

TEST(Explanations, GoByCostWhereThatIsNotWallTime) {
  Model model = RunOf({{10, 10}, {10, 10}, {10, 10}, {90, 10}});
  model.costs = {500, 700, 500, 700, 500, 700, 500, 760};
  const std::vector<InferenceId> last = {InferenceId(3)};
  EXPECT_THAT(ExplainInferences(model, Summarize(model), last, 8).front().parts,
              ElementsAre(FieldsAre(LayerId(1), 760, 60)));
}

TEST(Thinnings, KeepAllThatFits) {
  const Model model = RunOf({{1, 2}, {1, 2}, {1, 2}});
  EXPECT_TRUE(Thin(model, {.inferences = 3, .spans = 6}).KeepsAll());
  EXPECT_FALSE(Thin(model, {.inferences = 3, .spans = 5}).KeepsAll());
  EXPECT_FALSE(Thin(model, {.inferences = 2, .spans = 6}).KeepsAll());
}

TEST(Thinnings, KeepTheFirstTheSlowestAndSomeOfEveryStretch) {
  std::vector<std::vector<Nanos>> rows(1000, {50, 50});
  rows[0] = {1, 1};
  rows[777] = {50, 900};
  const Thinning thinning = Thin(RunOf(rows), {.inferences = 300, .spans = 200});

  const auto full_between = [&](std::ptrdiff_t first, std::ptrdiff_t end) {
    const auto begin = thinning.details.begin();
    return std::count(begin + first, begin + end, InferenceDetail::kFull);
  };
  EXPECT_EQ(thinning.outlined, 300U);
  EXPECT_EQ(thinning.full, 100U);
  EXPECT_EQ(full_between(0, 1000), 100);
  EXPECT_EQ(full_between(0, 1), 1);
  EXPECT_EQ(full_between(777, 778), 1);
  for (std::ptrdiff_t first = 0; first < 1000; first += 50) {
    EXPECT_GT(full_between(first, first + 50), 0) << first;
  }
}

TEST(Thinnings, ShareTheRoomWithSpansOutsideInferences) {
  Model model = RunOf(std::vector<std::vector<Nanos>>(100, {1, 1}));
  model.instants.resize(1000);
  const Thinning thinning = Thin(model, {.inferences = 100, .spans = 200});
  EXPECT_EQ(thinning.loose_stride, 20U);
  EXPECT_EQ(thinning.full, 75U);
}

TEST(Thinnings, KeepACountersPeaksAndTroughs) {
  Counter counter;
  for (const std::uint32_t raw : {5, 9, 5, 1, 5, 0, 5, 7}) counter.samples.push_back({.raw = raw});
  EXPECT_THAT(ThinSamples(counter, 4), ElementsAre(1, 3, 5, 7));
  EXPECT_EQ(ThinSamples(counter, 8).size(), 8U);
}

}  // namespace
}  // namespace inferlap::latency_test
