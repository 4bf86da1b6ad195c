// The gate on made-up runs, where the truth is known and back ends that we lack can appear.
#include "inferlap/model/gate.hpp"

#include <gmock/gmock.h>

#include <random>

#include "inferlap/decoder/error.hpp"

namespace inferlap::gate_test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

struct Part {
  std::string name;
  double microseconds = 500;
  std::string backend = "CpuAcc";
  std::string op;
  double kernel_microseconds = 0;
};
using Parts = std::vector<Part>;

// Adds a chain of layers. Each execution is up to 1% off, and `speed` scales them all.
void AddNetwork(Model& model, const Parts& parts, unsigned seed, double speed = 1,
                std::uint32_t inferences = 21) {
  std::mt19937 random(seed);
  if (model.processes.empty()) model.processes.Add({});
  const NetworkId id = model.networks.Add({.id = seed, .process = ProcessId(0)});
  Network& network = model.networks[id];
  for (const Part& part : parts) {
    Layer layer{.id = model.layers.size(),
                .network = id,
                .name = part.name,
                .backend = part.backend,
                .op = part.op};
    if (!network.layers.empty()) layer.inputs = {network.layers.back()};
    network.layers.push_back(model.layers.Add(layer));
  }
  for (std::uint32_t number = 0; number < inferences; ++number) {
    Inference inference{.span = {0, 0},
                        .network = id,
                        .number = number,
                        .first_execution = static_cast<std::uint32_t>(model.executions.size()),
                        .execution_count = static_cast<std::uint32_t>(parts.size())};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const double scale = speed * static_cast<double>(990 + random() % 21);
      const auto wall = static_cast<Nanos>(parts[i].microseconds * scale);
      const auto kernel = static_cast<Nanos>(parts[i].kernel_microseconds * scale);
      model.executions.Add({.span = {0, wall}, .layer = network.layers[i]});
      model.costs.Add(kernel > 0 ? kernel : wall);
      inference.span.duration += model.costs.back();
    }
    network.inferences.push_back(model.inferences.Add(inference));
  }
}

using Speeds = std::vector<double>;

std::vector<RunSample> Runs(const Parts& parts, unsigned seed, const Speeds& speeds = Speeds(5, 1),
                            std::uint32_t inferences = 21) {
  std::vector<RunSample> runs;
  for (const double speed : speeds) {
    Model model;
    AddNetwork(model, parts, seed++, speed, inferences);
    runs.push_back(SampleRun(model));
  }
  return runs;
}

Comparison Gate(const Parts& before, const Parts& after, const GateSettings& settings = {}) {
  return Compare(Runs(before, 100), Runs(after, 200), settings);
}

// Layers "l0", "l1" and so on.
Parts Chain(std::size_t length = 12) {
  Parts parts;
  for (std::size_t i = 0; i < length; ++i) parts.push_back({"l" + std::to_string(i)});
  return parts;
}

Parts Scaled(Parts parts, std::size_t first, std::size_t end, double factor) {
  for (std::size_t i = first; i < end; ++i) parts[i].microseconds *= factor;
  return parts;
}

std::vector<std::string> Named(const Comparison& comparison, ChangeVerdict verdict) {
  std::vector<std::string> names;
  for (const NetworkComparison& network : comparison.networks) {
    for (const LayerComparison& layer : network.layers) {
      if (layer.time.verdict == verdict) names.push_back(DisplayName(layer));
    }
  }
  return names;
}

auto HasCode(const char* code) { return Contains(Field(&GateMessage::code, code)); }

TEST(GateLayers, FindsOneSlowLayerThroughTheMachinesChangingSpeed) {
  const Comparison result = Compare(Runs(Chain(), 100, {1, 1.8, 1.1, 1.7, 1}),
                                    Runs(Scaled(Chain(), 4, 5, 1.2), 200, {1.9, 1, 1.8, 1.8, 1}));
  EXPECT_EQ(result.verdict, GateVerdict::kRegression);
  EXPECT_THAT(Named(result, ChangeVerdict::kSlower), ElementsAre("l4"));
  const NetworkComparison& network = result.networks.at(0);
  const LayerComparison& layer = network.layers.at(network.ranking.at(0));
  EXPECT_EQ(layer.name, "l4");
  EXPECT_NEAR(layer.time.change.value(), 0.2, 0.01);
  EXPECT_LT(layer.time.interval.value().low, 0.2);
  EXPECT_GT(layer.time.interval.value().high, 0.2);
  EXPECT_NEAR(layer.delta.value(), 0.2 * 550'000, 6'000);
  EXPECT_GT(layer.share.value(), 0.8);
  EXPECT_THAT(layer.inputs, ElementsAre(3));
}

TEST(GateLayers, ShowsASlowdownOfEverythingInEveryLayer) {
  const Comparison result = Gate(Chain(), Scaled(Chain(), 0, 12, 2));
  EXPECT_THAT(result.failures, HasCode("slower-inference"));
  for (const LayerComparison& layer : result.networks.at(0).layers) {
    EXPECT_EQ(layer.time.verdict, ChangeVerdict::kSlower);
    EXPECT_NEAR(layer.time.change.value(), 1, 0.03);
  }
}

TEST(GateLayers, DoesNotBlameTheLayersThatASpeedUpLeftBehind) {
  for (const double factor : {0.5, 0.92}) {
    const Comparison result = Gate(Chain(), Scaled(Chain(), 0, 8, factor));
    EXPECT_EQ(result.verdict, GateVerdict::kPass) << factor;
    EXPECT_THAT(Named(result, ChangeVerdict::kSame), Contains("l11")) << factor;
  }
}

TEST(GateLayers, OverlooksAChangeTooSmallToMatter) {
  const Parts before = Scaled(Chain(), 0, 1, 0.01);
  const Parts after = Scaled(before, 0, 1, 2);
  EXPECT_EQ(Gate(before, after).verdict, GateVerdict::kPass);
  EXPECT_EQ(Gate(before, after, {.min_impact = 0}).verdict, GateVerdict::kRegression);
}

TEST(GateLayers, OneInterruptedRunNeitherHidesNorMakesARegression) {
  const RunSample interrupted = Runs(Scaled(Chain(), 4, 5, 9), 300, {1}).front();
  auto before = Runs(Chain(), 100);
  before[2] = interrupted;
  EXPECT_THAT(Named(Compare(before, Runs(Scaled(Chain(), 4, 5, 1.3), 200)), ChangeVerdict::kSlower),
              ElementsAre("l4"));
  EXPECT_EQ(Named(Compare(Runs(Chain(), 200), before), ChangeVerdict::kSame).size(), 12);
}

TEST(GateLayers, JudgesATinyNetwork) {
  const Comparison result =
      Compare(Runs(Chain(3), 100, {1}), Runs(Scaled(Chain(3), 1, 2, 1.6), 200, {1}));
  EXPECT_THAT(Named(result, ChangeVerdict::kSlower), ElementsAre("l1"));
  EXPECT_EQ(Compare(Runs(Chain(3), 100, {1}), Runs(Chain(3), 200, {1.6})).verdict,
            GateVerdict::kPass);
}

TEST(GatePower, ListsASuspectAndMoreRunsConfirmIt) {
  const Parts after = Scaled(Chain(), 4, 5, 1.12);
  const Comparison few = Compare(Runs(Chain(), 100, {1}), Runs(after, 200, {1}));
  const NetworkComparison& network = few.networks.at(0);
  EXPECT_EQ(few.verdict, GateVerdict::kPass);
  EXPECT_TRUE(network.layers[4].time.suspect);
  EXPECT_GT(network.layer_detectable.value(), 0.12);
  EXPECT_EQ(network.more_runs.at(0).runs, 5);
  EXPECT_LT(network.more_runs.at(0).layer.value(), 0.12);
  EXPECT_EQ(Gate(Chain(), after).verdict, GateVerdict::kRegression);
}

TEST(GatePower, PairsSeeThroughAMachineThatDrifts) {
  const Speeds drift = {1, 1.2, 1.4, 1.6, 1.8};
  const auto before = Runs(Chain(), 100, drift);
  const auto after = Runs(Scaled(Chain(), 0, 12, 1.2), 200, drift);
  EXPECT_EQ(Compare(before, after).verdict, GateVerdict::kPass);
  EXPECT_EQ(Compare(before, after, {}, RunOrder::kPaired).verdict, GateVerdict::kRegression);
  EXPECT_THROW(Compare(before, std::span(after).first(4), {}, RunOrder::kPaired), Error);
}

TEST(GatePower, TooFewInferencesAreInconclusive) {
  const Comparison result = Compare(Runs(Chain(), 100), Runs(Chain(), 200, Speeds(5, 1), 2));
  EXPECT_EQ(result.verdict, GateVerdict::kInconclusive);
  EXPECT_THAT(result.obstacles, HasCode("too-few-inferences"));
}

TEST(GatePower, LostDataOutweighsAFailure) {
  auto after = Runs(Scaled(Chain(), 4, 5, 3), 200);
  after[2].losses.push_back({.problem = Problem::kLostPackets});
  EXPECT_EQ(Compare(Runs(Chain(), 100), after).verdict, GateVerdict::kInconclusive);
}

TEST(GateMatching, ListsAddedAndRemovedLayersInTheirPlaces) {
  Parts after = Chain();
  after.erase(after.begin() + 7);
  after.insert(after.begin() + 2, {"extra"});
  const Comparison result = Gate(Chain(), after);
  EXPECT_EQ(result.verdict, GateVerdict::kPass);
  const auto& layers = result.networks.at(0).layers;
  EXPECT_EQ(layers.at(2).time.verdict, ChangeVerdict::kAdded);
  EXPECT_EQ(layers.at(8).time.verdict, ChangeVerdict::kRemoved);
  EXPECT_EQ(layers.at(8).name, "l7");
  EXPECT_NEAR(layers.at(8).delta.value(), -500'000, 5'000);
  EXPECT_THAT(layers.at(3).inputs, ElementsAre(2));
  EXPECT_THAT(layers.at(9).inputs, ElementsAre(7));
}

TEST(GateMatching, KeepsRepeatedNamesApartWhenOneIsInserted) {
  Parts before = Chain();
  before[3] = {"relu", 100};
  before[8] = {"relu", 900};
  Parts after = Scaled(before, 8, 9, 1.5);
  after.insert(after.begin() + 1, {"relu", 10});
  const Comparison result = Gate(before, after);
  EXPECT_THAT(Named(result, ChangeVerdict::kAdded), ElementsAre("relu #1"));
  EXPECT_THAT(Named(result, ChangeVerdict::kSlower), ElementsAre("relu #3"));
}

TEST(GateMatching, GoesByOperatorAndTimeWhereNamesAreOnlyNumbers) {
  Parts before;
  for (int i = 1; i <= 12; ++i) before.push_back({"", 100.0 * i, "CpuAcc", "Convolution2d"});
  Parts after = before;
  after.insert(after.begin() + 5, {"", 20, "CpuAcc", "Convolution2d"});
  for (Parts* parts : {&before, &after}) {
    int number = 0;
    for (Part& part : *parts) part.name = part.op + "_" + std::to_string(++number);
  }
  const Comparison result = Gate(before, after);
  EXPECT_EQ(result.networks.at(0).layers.at(5).time.verdict, ChangeVerdict::kAdded);
  EXPECT_EQ(Named(result, ChangeVerdict::kSame).size(), 12);
}

TEST(GateMatching, FollowsNetworksThatLoadInAnotherOrder) {
  const Parts other = {{"a"}, {"b"}, {"c"}, {"d"}};
  std::vector<RunSample> before;
  std::vector<RunSample> after;
  for (unsigned seed = 0; seed < 10; ++seed) {
    const Parts chain = Scaled(Chain(), 4, 5, seed < 5 ? 1 : 1.3);
    Model model;
    AddNetwork(model, seed % 2 == 0 ? chain : other, seed);
    AddNetwork(model, seed % 2 == 0 ? other : chain, seed + 50);
    (seed < 5 ? before : after).push_back(SampleRun(model));
  }
  const Comparison result = Compare(before, after);
  EXPECT_EQ(result.networks.size(), 2);
  EXPECT_THAT(Named(result, ChangeVerdict::kSlower), ElementsAre("l4"));
}

TEST(GateMatching, InputAndOutputAloneAreNothingInCommon) {
  const Comparison result = Gate({{"input"}, {"a"}, {"output"}}, {{"input"}, {"b"}, {"output"}});
  EXPECT_EQ(result.verdict, GateVerdict::kInconclusive);
  EXPECT_THAT(result.obstacles, HasCode("nothing-in-common"));
}

TEST(GateBackends, AFallbackFailsEvenIfItIsNoSlower) {
  Parts after = Chain();
  after[5].backend = "CpuRef";
  const Comparison result = Gate(Chain(), after);
  EXPECT_EQ(result.verdict, GateVerdict::kRegression);
  EXPECT_THAT(result.failures, ElementsAre(Field(&GateMessage::code, "fallback")));
  EXPECT_EQ(Gate(after, after).verdict, GateVerdict::kPass);
  EXPECT_EQ(Gate(after, Chain()).verdict, GateVerdict::kPass);
  EXPECT_EQ(Gate(Chain(), after, {.allow_fallback = true}).verdict, GateVerdict::kPass);
}

TEST(GateBackends, ANewLayerOnCpuRefIsAFallbackOnlyInAnAcceleratedNetwork) {
  Parts before = Chain();
  Parts after = before;
  after.insert(after.begin() + 3, {"extra", 5, "CpuRef"});
  EXPECT_THAT(Gate(before, after).failures, HasCode("fallback"));
  for (Part& part : before) part.backend = "CpuRef";
  for (Part& part : after) part.backend = "CpuRef";
  EXPECT_THAT(Gate(before, after).failures, IsEmpty());
}

TEST(GateBackends, HoldsGpuKernelsAgainstCpuTime) {
  Parts gpu = Chain();
  for (Part& part : gpu) part = {part.name, 10, "GpuAcc", "", part.name == "l2" ? 1500.0 : 250.0};
  const Comparison result = Gate(Chain(), gpu);
  const auto& layers = result.networks.at(0).layers;
  EXPECT_TRUE(layers[0].moved);
  EXPECT_NEAR(layers[0].time.change.value(), -0.5, 0.01);
  EXPECT_THAT(Named(result, ChangeVerdict::kSlower), ElementsAre("l2"));
}

TEST(GateBackends, DoesNotTakeQueueingOrWaitingForWork) {
  Parts gpu = Chain();
  for (Part& part : gpu) part = {part.name, 10, "GpuAcc"};
  gpu.back() = {"l11", 5000, "CpuAcc"};
  const Comparison result = Gate(Chain(), gpu);
  EXPECT_EQ(result.verdict, GateVerdict::kPass);
  EXPECT_EQ(Named(result, ChangeVerdict::kUnclear).size(), 12);
  EXPECT_EQ(result.networks.at(0).inference.verdict, ChangeVerdict::kFaster);
  EXPECT_THAT(result.notes, HasCode("queue-times"));
  EXPECT_EQ(Gate(Chain(), gpu, {.budgets = {{"l3", BudgetStatistic::kMedian, 1e9}}}).verdict,
            GateVerdict::kInconclusive);
}

TEST(GateRules, TheLastMatchingRuleWins) {
  const Parts after = Scaled(Scaled(Chain(), 1, 2, 1.3), 10, 12, 1.3);
  const Comparison result = Gate(Chain(), after,
                                 {.inference_threshold = 0.5,
                                  .rules = {{.pattern = "l1*", .threshold = 0.5},
                                            {.pattern = "l1?", .threshold = 0.1, .ignore = true},
                                            {.pattern = "l11", .ignore = false},
                                            {.pattern = "conv*", .ignore = true}}});
  EXPECT_THAT(Named(result, ChangeVerdict::kSlower), UnorderedElementsAre("l10", "l11"));
  ASSERT_EQ(result.failures.size(), 1);
  EXPECT_THAT(result.failures[0].message, ::testing::HasSubstr("l11"));
  EXPECT_THAT(result.notes, ElementsAre(Field(&GateMessage::code, "unmatched-pattern")));
}

TEST(GateSamples, ALongRunIsKeptSmallAndItsStatisticsExact) {
  Model model;
  AddNetwork(model, Chain(2), 1, 1, 3001);
  for (Inference& inference : model.inferences) inference.span.duration = inference.number;
  const TimeSample times = SampleRun(model, 0).networks.at(0).inference;
  EXPECT_EQ(times.count, 3001);
  EXPECT_DOUBLE_EQ(times.median, 1500);
  EXPECT_DOUBLE_EQ(times.p99, 2970);
  EXPECT_LE(times.sorted.size(), 256);
  EXPECT_EQ(times.sorted.back(), 3000);
}

}  // namespace
}  // namespace inferlap::gate_test
