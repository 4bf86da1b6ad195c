// The gate on made-up runs, where the truth is known and back ends that we lack can appear.
#include "inferlap/model/gate.hpp"

#include <gmock/gmock.h>

#include <random>

#include "inferlap/decoder/error.hpp"
#include "inferlap/model/operators.hpp"

namespace inferlap::gate_test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

struct Part {
  std::string name;
  double microseconds = 500;
  std::string backend = "CpuAcc";
  std::string op;
  double kernel_microseconds = 0;
  bool name_is_generated = false;
  std::string shape;
  // In every `period`-th inference, from the first on, it takes `spike` times as long.
  std::uint32_t period = 1;
  double spike = 1;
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
                .op = part.op,
                .tensors = {{.shape = part.shape}},
                .name_is_generated = part.name_is_generated};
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
      const double spike = number % parts[i].period == 0 ? parts[i].spike : 1;
      const double scale = spike * speed * static_cast<double>(990 + random() % 21);
      const auto wall = static_cast<Nanos>(parts[i].microseconds * scale);
      const auto kernel = static_cast<Nanos>(parts[i].kernel_microseconds * scale);
      const ExecutionId execution =
          model.executions.Add({.span = {0, wall}, .layer = network.layers[i]});
      if (kernel > 0) {
        model.kernel_runs.push_back(
            {model.kernels.Add({.layer = network.layers[i], .on_gpu = true}),
             execution,
             {0, kernel}});
      }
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
    for (Part& part : *parts) {
      part.name = part.op + "_" + std::to_string(++number);
      part.name_is_generated = true;
    }
  }
  const Comparison result = Gate(before, after);
  EXPECT_EQ(result.networks.at(0).layers.at(5).time.verdict, ChangeVerdict::kAdded);
  EXPECT_EQ(Named(result, ChangeVerdict::kSame).size(), 12);
}

TEST(GateMatching, TrustsGivenNamesThatLookGenerated) {
  Parts before;
  for (int i = 0; i < 12; ++i)
    before.push_back({"Conv_" + std::to_string(i), 50.0 * (i + 1), "CpuAcc", "Conv"});
  Parts after = before;
  std::reverse(after.begin(), after.end());
  EXPECT_EQ(Named(Gate(before, after), ChangeVerdict::kSame).size(), 12);
}

TEST(GateMatching, FindsARenamedLayerByItsPlace) {
  Parts after = Scaled(Chain(), 4, 5, 3);
  after[4].name = "renamed";
  const Comparison result = Gate(Chain(), after);
  EXPECT_THAT(Named(result, ChangeVerdict::kSlower), ElementsAre("renamed"));
  EXPECT_THAT(result.failures.back().message, HasSubstr("name: l4 → renamed"));
}

TEST(GateMatching, KnowsEachRuntimesWordForAnOperator) {
  for (const char* op : {"Convolution2d", "Conv", "FusedConv", "CONV_2D", "aten::conv2d"}) {
    EXPECT_EQ(CommonOperator(op), "Convolution") << op;
  }
  EXPECT_EQ(CommonOperator("DepthwiseConvolution2d"), CommonOperator("DEPTHWISE_CONV_2D"));
  EXPECT_EQ(CommonOperator("aten::add_.Tensor"), "Addition");
  EXPECT_EQ(CommonOperator("vendor::Frob.v2"), "Frob.v2");
}

TEST(GateMatching, FindsTheLikeNetworkAmongMany) {
  std::array<Model, 2> models;
  for (unsigned n = 0; n < 30; ++n) {
    for (unsigned side = 0; side < 2; ++side) {
      Parts parts = Chain(4);
      for (Part& part : parts) part.name += "/" + std::to_string(side == 0 ? n : 29 - n);
      parts.push_back({"output"});
      if (side == 1) parts.push_back({"extra", 1});
      AddNetwork(models.at(side), parts, n + 100 * side, 1, 4);
    }
  }
  const Comparison result =
      Compare(std::array{SampleRun(models[0])}, std::array{SampleRun(models[1])});
  EXPECT_EQ(result.networks.size(), 30);
  EXPECT_EQ(Named(result, ChangeVerdict::kSame).size(), 30 * 5);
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
