// How the gate finds the same layers and networks in the runs of two builds.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "inferlap/model/gate.hpp"
#include "inferlap/model/operators.hpp"
#include "model/gate_runs.hpp"

namespace inferlap::gate_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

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

}  // namespace
}  // namespace inferlap::gate_test
