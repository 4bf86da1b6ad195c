// The gate on made-up runs, where the truth is known and back ends that we lack can appear.
#include "inferlap/model/gate.hpp"

#include <gmock/gmock.h>

#include "inferlap/decoder/error.hpp"
#include "model/gate_runs.hpp"

namespace inferlap::gate_test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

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
  // The median runs have speeds of 1.1 and 1.8.
  EXPECT_NEAR(MeasuredChange(layer.time).value(), 1.2 * 1.8 / 1.1 - 1, 0.02);
  EXPECT_NEAR(layer.delta.value(), (1.2 * 1.8 - 1.1) * 500'000, 6'000);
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

const Speeds kRestless = {1, 1.8, 1.1, 1.7, 1.3};

TEST(GateLayers, GivesBothReadingsWhereTheMachineCouldExplainEither) {
  // Eight layers are 30% faster on a machine that is slower by as much, or four are 43% slower.
  const Comparison result =
      Compare(Runs(Chain(), 100, kRestless), Runs(Scaled(Chain(), 8, 12, 1 / 0.7), 200, kRestless));
  EXPECT_EQ(result.verdict, GateVerdict::kPass);
  ASSERT_THAT(result.notes, ElementsAre(Field(&GateMessage::code, "two-camps")));
  EXPECT_THAT(result.notes[0].message,
              ::testing::ContainsRegex(
                  R"(got slower \(.4.*rest got faster \(-[23].*slower machine.*bench)"));
}

TEST(GateLayers, PairsOrASteadyMachineDecideBetweenTheReadings) {
  const Parts after = Scaled(Chain(), 8, 12, 1.4);
  for (const Comparison& result :
       {Gate(Chain(), after), Compare(Runs(Chain(), 100, kRestless), Runs(after, 200, kRestless),
                                      {}, RunOrder::kPaired)}) {
    EXPECT_THAT(Named(result, ChangeVerdict::kSlower), ElementsAre("l8", "l9", "l10", "l11"));
    EXPECT_THAT(result.notes, Not(HasCode("two-camps")));
  }
}

TEST(GateLayers, PairsShowThatTheOneLayerLeftBehindStoodStill) {
  const Comparison result =
      Compare(Runs(Chain(), 100, kRestless), Runs(Scaled(Chain(), 0, 11, 0.7), 200, kRestless), {},
              RunOrder::kPaired);
  EXPECT_EQ(result.verdict, GateVerdict::kPass);
  EXPECT_THAT(Named(result, ChangeVerdict::kSame), ElementsAre("l11"));
}

TEST(GateLayers, NewShapesDecideBetweenTheReadings) {
  Parts before = Chain();
  for (Part& part : before) part.shape = "[3,3]";
  Parts after = Scaled(before, 8, 12, 1.4);
  for (std::size_t i = 8; i < 12; ++i) after[i].shape = "[5,5]";
  const Comparison result = Compare(Runs(before, 100, kRestless), Runs(after, 200, kRestless));
  EXPECT_THAT(Named(result, ChangeVerdict::kSlower), ElementsAre("l8", "l9", "l10", "l11"));
  EXPECT_THAT(result.failures.at(0).message, HasSubstr("shapes: [3,3] → [5,5]"));
}

TEST(GateLayers, FindsASlowdownThatComesAndGoesInShortAndLongRuns) {
  Parts after = Chain();
  after[4].period = 3;
  after[4].spike = 2;
  for (const std::uint32_t inferences : {21, 2101}) {
    const Comparison result = Compare(Runs(Chain(), 100, {1, 1.1, 1}, inferences),
                                      Runs(after, 200, {1.1, 1, 1}, inferences));
    EXPECT_THAT(Named(result, ChangeVerdict::kSlower), ElementsAre("l4"));
    const Difference& time = result.networks.at(0).layers.at(4).time;
    EXPECT_TRUE(time.of_slow_times);
    EXPECT_NEAR(time.change.value(), 1, 0.05);
  }
}

TEST(GateLayers, ASpeedUpThatComesAndGoesIsNoSlowdown) {
  Parts after = Scaled(Chain(), 4, 5, 0.5);
  after[4].period = 3;
  after[4].spike = 2;
  EXPECT_EQ(Gate(Chain(), after).verdict, GateVerdict::kPass);
}

TEST(GateLayers, AddedWorkFailsUnlessOtherLayersSaveIt) {
  Parts after = Chain();
  after.insert(after.begin() + 6, {"extra", 1200});
  const Comparison result = Compare(Runs(Chain(), 100, kRestless), Runs(after, 200, kRestless));
  EXPECT_THAT(result.failures, ElementsAre(Field(&GateMessage::code, "added-work")));
  EXPECT_NEAR(result.networks.at(0).added_work.value(), 1200.0 / 6000, 0.005);
  EXPECT_THAT(Gate(Chain(), after, {.rules = {{.pattern = "extra", .ignore = true}}}).failures,
              Not(HasCode("added-work")));
  EXPECT_EQ(Gate(Chain(), Scaled(after, 0, 13, 0.5)).verdict, GateVerdict::kPass);
  EXPECT_EQ(Compare(Runs(Chain(), 100, kRestless), Runs(Scaled(after, 0, 2, 0.01), 200, kRestless))
                .verdict,
            GateVerdict::kPass);
}

TEST(GateLayers, ALayerMayTakeOverTheWorkOfARemovedNeighbour) {
  Parts fused = Chain();
  fused.erase(fused.begin() + 5);
  EXPECT_EQ(Gate(Chain(), Scaled(fused, 4, 5, 1.9)).verdict, GateVerdict::kPass);
  EXPECT_THAT(Named(Gate(Chain(), Scaled(fused, 4, 5, 2.5)), ChangeVerdict::kSlower),
              ElementsAre("l4"));
}

TEST(GateInference, TheTailAndTheFirstFailOnlyWithTheirOwnThresholds) {
  Parts stalls = Chain();
  stalls[4].period = 10;
  stalls[4].spike = 13;  // It doubles the inference.
  const Comparison result = Gate(Chain(), stalls);
  EXPECT_EQ(result.verdict, GateVerdict::kPass);
  EXPECT_THAT(result.notes, HasCode("slower-tail"));
  EXPECT_NEAR(result.networks.at(0).tail.value().change.value(), 1, 0.03);
  EXPECT_THAT(Gate(Chain(), stalls, {.tail_threshold = 0.5}).failures,
              ElementsAre(Field(&GateMessage::code, "slower-tail")));
  EXPECT_EQ(Gate(Chain(), stalls, {.tail_threshold = 1.5}).verdict, GateVerdict::kPass);

  stalls[4].period = 1000;
  EXPECT_THAT(Gate(Chain(), stalls, {.tail_threshold = 0.5, .first_threshold = 0.5}).failures,
              ElementsAre(Field(&GateMessage::code, "slower-first")));
  const Speeds five(5, 1);
  EXPECT_THAT(
      Compare(Runs(Chain(), 100, five, 4), Runs(Chain(), 200, five, 4), {.tail_threshold = 0.5})
          .obstacles,
      HasCode("tail-unchecked"));
}

// As from a runtime that prints only each layer's mean.
std::vector<RunSample> Averages(const Parts& parts, const Speeds& speeds) {
  std::vector<RunSample> runs;
  for (const double speed : speeds) {
    Model model;
    AddNetwork(model, parts, 1, 1, 0);
    Average& whole = model.networks[NetworkId(0)].average.emplace();
    for (std::uint32_t i = 0; i < parts.size(); ++i) {
      const double time = parts[i].microseconds * 1000 * speed;
      model.layers[LayerId(i)].average = Average{.per_inference = time};
      whole.per_inference += time;
    }
    runs.push_back(SampleRun(model));
  }
  return runs;
}

TEST(GateInference, TakesEachProfileOfAveragesForOneRun) {
  const auto before = Averages(Chain(), kRestless);
  const Speeds other = {1.2, 1.05, 1.75, 1.6, 1.25};
  const Comparison result = Compare(before, Averages(Scaled(Chain(), 4, 5, 1.2), other));
  EXPECT_THAT(Named(result, ChangeVerdict::kSlower), ElementsAre("l4"));
  EXPECT_TRUE(result.networks.at(0).inference.after.of_averages);
  EXPECT_FALSE(result.networks.at(0).tail);
  EXPECT_EQ(Compare(before, Averages(Chain(), other)).verdict, GateVerdict::kPass);
  EXPECT_THAT(Compare({}, before, {.budgets = {{{}, BudgetStatistic::kP99, 1e9}}}).obstacles,
              HasCode("budget-unchecked"));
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
  const Comparison result = Gate(Chain(3), Scaled(Chain(3), 1, 2, 1.2));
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

TEST(GateBackends, ASampleThatWasFilledByHandFallsBackToo) {
  const TimeSample time{.count = 5, .fastest = 9, .median = 9, .p90 = 9, .p99 = 9};
  const auto on = [&](const char* backend) {
    const LayerSample layer{.name = "conv", .named = true, .backend = backend, .time = time};
    return std::array{RunSample{.networks = {{.ran = true, .inference = time, .layers = {layer}}}}};
  };
  EXPECT_THAT(Compare(on("CpuAcc"), on("CpuRef")).failures, HasCode("fallback"));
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
  EXPECT_THAT(result.failures[0].message, HasSubstr("l11"));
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
