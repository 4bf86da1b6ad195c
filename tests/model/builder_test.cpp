// The model, fed through the record interface.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "inferlap/decoder/error.hpp"
#include "inferlap/model/summary.hpp"
#include "model/scenario.hpp"

namespace inferlap::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// input > normalization > output, with one inference from 100 to 200.
struct ThreeLayers : Scenario {
  explicit ThreeLayers(bool current_dialect = true) : Scenario(current_dialect) {
    network = Add("network");
    for (const char* name : {"input", "normalization", "output"}) {
      layers.push_back(AddLayer(network, name));
      if (layers.size() > 1) Retain(layers.end()[-2], layers.back(), "connection");
      workloads.push_back(AddWorkload(layers.back()));
    }
    inference = BeginInference(network, 100);
    executions = {Execute(inference, workloads[0], 110, 111),
                  Execute(inference, workloads[1], 120, 140),
                  Execute(inference, workloads[2], 150, 153)};
    End(inference, 200);
  }

  Guid network;
  Guid inference;
  std::vector<Guid> layers;
  std::vector<Guid> workloads;
  std::vector<Guid> executions;
};

TEST(Builder, MakesTheTreeOfAThreeLayerNetwork) {
  const ThreeLayers scenario;
  const Model model = scenario.Build();
  EXPECT_THAT(CodesOf(model), IsEmpty());
  ASSERT_EQ(model.networks.size(), 1U);
  EXPECT_EQ(model.networks[0].layers.size() + model.networks[0].inferences.size(), 4U);
  EXPECT_THAT(DurationsOf(model), ElementsAre("input: 1", "normalization: 20", "output: 3"));
  EXPECT_EQ(model.inferences[0].span, (Span{100, 100}));
  EXPECT_THAT(model.layers[2].inputs, ElementsAre(LayerId(1)));
  ASSERT_EQ(model.workloads.size(), 3U);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(model.workloads[i].layer, LayerId(i));
    EXPECT_EQ(model.text[model.workloads[i].backend], "CpuRef");
  }

  const auto links_from = [&](Guid head, LinkKind kind) {
    const std::vector<Relationship>& links = model.timelines[0].relationships;
    return std::count_if(links.begin(), links.end(),
                         [&](const Relationship& r) { return r.head == head && r.kind == kind; });
  };
  EXPECT_EQ(links_from(scenario.network, LinkKind::kRetention), 4);
  for (const Guid execution : scenario.executions) {
    EXPECT_EQ(links_from(execution, LinkKind::kExecution), 2);
  }
}

TEST(Builder, ListsEachRecordOnceThoughAllIsDeclaredAgain) {
  ThreeLayers scenario;
  const std::string once = Spelled(scenario.Build());
  const auto records = scenario.records;
  scenario.records.insert(scenario.records.end(), records.begin(), records.end());
  const Model model = scenario.Build();
  EXPECT_EQ(Spelled(model), once);
  const Timeline& listed = model.timelines[0];
  EXPECT_EQ(listed.entities.size(), 1U + 3 + 3 + 1 + 3);
  EXPECT_EQ(listed.event_classes.size(), 2U);
  EXPECT_EQ(listed.events.size(), 8U);
  EXPECT_EQ(listed.labels.size() + listed.relationships.size() + 11 + 2 + 8, records.size());
  EXPECT_EQ(model.text[listed.labels.front().text], "type");
  EXPECT_THAT(scenario.Build({.keep_records = false}).timelines, IsEmpty());
}

TEST(Builder, TakesRecordsInAnyOrderInBothDialects) {
  std::mt19937 random(1);
  for (const bool current : {true, false}) {
    ThreeLayers scenario(current);
    const Model ordered = scenario.Build();
    EXPECT_THAT(DurationsOf(ordered), ElementsAre("input: 1", "normalization: 20", "output: 3"));
    EXPECT_THAT(ordered.layers[1].inputs, ElementsAre(LayerId(0)));
    for (int i = 0; i < 50; ++i) {
      std::shuffle(scenario.records.begin(), scenario.records.end(), random);
      ASSERT_EQ(Spelled(scenario.Build()), Spelled(ordered));
    }
  }
}

TEST(Builder, OrdersLayersAsTheyRunNotAsTheyAreDeclared) {
  Scenario s;
  const Guid network = s.Add("network");
  const Guid late = s.AddWorkload(s.AddLayer(network, "late"));
  s.AddLayer(network, "constant");
  const Guid early = s.AddWorkload(s.AddLayer(network, "early"));
  const Guid inference = s.BeginInference(network, 0);
  s.Execute(inference, late, 5, 7);
  s.Execute(inference, early, 1, 2);
  s.End(inference, 9);
  EXPECT_THAT(DurationsOf(s.Build()), ElementsAre("early: 1", "late: 2", "constant:"));
}

TEST(Builder, OneEventMayEndOneExecutionAndStartTheNext) {
  ThreeLayers s;
  const Guid first = s.Execute(s.inference, s.workloads[0], 160, 170);
  const Guid second = s.Add("workload_execution");
  s.Retain(s.inference, second, "child");
  s.Retain(s.workloads[1], second, "execution_of");
  s.Mark(second, first + 6, Scenario::kStart);
  s.End(second, 175);
  EXPECT_THAT(DurationsOf(s.Build()),
              ElementsAre("input: 1 10", "normalization: 20 5", "output: 3"));
}

TEST(Builder, KeepsEntitiesAndEventsOfOtherKinds) {
  ThreeLayers s;
  const Guid dma = s.Add("", "DMA read");
  s.Start(dma, 105);
  s.End(dma, 115);
  const Guid buffer = s.Add("buffer");
  s.Set(buffer, "size", "4096");
  s.Retain(s.executions[1], buffer, "child");
  s.Happen(130);

  const Model model = s.Build();
  EXPECT_THAT(CodesOf(model), IsEmpty());
  ASSERT_EQ(model.others.size(), 2U);
  EXPECT_EQ(model.text[model.others[0].name], "DMA read");
  EXPECT_EQ(model.others[0].span, (Span{105, 10}));
  EXPECT_EQ(model.text[model.others[1].type], "buffer");
  EXPECT_EQ(model.others[1].parent, s.executions[1]);
  EXPECT_EQ(model.text[model.others[1].properties.at(0).value], "4096");
  ASSERT_EQ(model.instants.size(), 1U);
  EXPECT_EQ(model.instants[0].time, 130);
  EXPECT_EQ(model.executions.size(), 3U);
}

TEST(Builder, LateStartWithDifferingCountsHasUnknownAttribution) {
  Scenario s;
  const Guid network = s.Add("network");
  const std::vector workloads{s.Add("workload"), s.Add("workload")};
  for (const char* name : {"a", "b", "c"}) {
    const Guid layer = s.AddLayer(network, name);
    for (const Guid workload : workloads) s.Retain(layer, workload, "child");
  }
  const Guid inference = s.BeginInference(network, 0);
  s.Execute(inference, workloads[0], 1, 2);
  s.End(inference, 3);
  const Model model = s.Build();
  EXPECT_THAT(CodesOf(model), ElementsAre("unknown-attribution"));
  EXPECT_THAT(DurationsOf(model), ElementsAre("a:", "b:", "c:"));
  EXPECT_EQ(model.executions.size(), 1U);
}

TEST(Builder, ADeclarationSentAgainKeepsOwnersThatAreKnown) {
  ThreeLayers s;
  s.Set(s.network, "type", "network");
  for (const Guid layer : s.layers) {
    for (const std::size_t i : {2, 1, 0}) s.Retain(layer, s.workloads[i], "child");
  }
  const Model model = s.Build();
  EXPECT_THAT(CodesOf(model), IsEmpty());
  EXPECT_THAT(DurationsOf(model), ElementsAre("input: 1", "normalization: 20", "output: 3"));
}

TEST(Builder, AStrayEndDoesNotSwapTheOldDialectsClasses) {
  ThreeLayers s(false);
  s.End(s.Add("custom"), 1);
  EXPECT_THAT(DurationsOf(s.Build()), ElementsAre("input: 1", "normalization: 20", "output: 3"));
}

TEST(Builder, TwoLayersOfALoadedNetworkCannotShareAWorkload) {
  ThreeLayers s;
  s.Start(s.network, 1);
  for (const char* name : {"a", "b"}) s.AddLayer(s.network, name);
  s.Retain(s.layers[0], s.workloads[1], "child");
  const Model model = s.Build();
  EXPECT_THAT(CodesOf(model), ::testing::Contains("conflicting-owners"));
  EXPECT_THAT(DurationsOf(model), ::testing::Contains("normalization:"));
  EXPECT_DOUBLE_EQ(Summarize(model).networks[0].layers[0].share, 1.0 / 24);
}

struct Contradiction {
  std::string_view code;
  std::string_view normalization;  // What may still be said of that layer.
  std::function<void(ThreeLayers&)> apply;
};

TEST(Builder, ContradictionsGetADiagnosticAndNoNumber) {
  const std::vector<Contradiction> cases{
      {"end-before-start", "normalization: 20",
       [](ThreeLayers& s) { s.Execute(s.inference, s.workloads[1], 170, 160); }},
      {"conflicting-times", "normalization:", [](ThreeLayers& s) { s.End(s.executions[1], 141); }},
      {"conflicting-times",
       "normalization:", [](ThreeLayers& s) { s.Start(s.executions[1], 119); }},
      {"conflicting-owners", "normalization:",
       [](ThreeLayers& s) { s.Retain(s.workloads[0], s.executions[1], "execution_of"); }},
      {"implausible-times", "normalization: 20",
       [](ThreeLayers& s) { s.Execute(s.inference, s.workloads[1], 160, 1'000'000); }},
      {"implausible-times", "normalization: 20",
       [](ThreeLayers& s) { s.Execute(s.inference, s.workloads[1], 160, ~std::uint64_t{0}); }},
      {"implausible-times", "normalization: 20",
       [](ThreeLayers& s) { s.End(s.BeginInference(s.network, 50), 900); }},
      {"unfinished", "normalization: 20", [](ThreeLayers& s) { s.BeginInference(s.network, 300); }},
      {"cycle", "normalization: 20",
       [](ThreeLayers& s) { s.Retain(s.layers[2], s.layers[0], "connection"); }},
      {"cycle", "normalization: 20",
       [](ThreeLayers& s) { s.Retain(s.layers[0], s.network, "child"); }},
      {"cycle", "normalization: 20",
       [](ThreeLayers& s) {
         const Guid a = s.Add("custom");
         const Guid b = s.Add("custom");
         s.Retain(a, b, "child");
         s.Retain(b, a, "child");
       }},
      {"conflicting-label", "normalization: 20",
       [](ThreeLayers& s) { s.Set(s.layers[1], "name", "x"); }},
      {"undeclared", "normalization: 20",
       [](ThreeLayers& s) { s.Mark(s.executions[1], 9999, Scenario::kEnd); }},
  };
  for (const Contradiction& contradiction : cases) {
    SCOPED_TRACE(&contradiction - cases.data());
    ThreeLayers scenario;
    contradiction.apply(scenario);
    const Model model = scenario.Build();
    EXPECT_THAT(CodesOf(model), ElementsAre(contradiction.code));
    EXPECT_THAT(DurationsOf(model),
                ElementsAre("input: 1", contradiction.normalization, "output: 3"));
  }
}

TEST(Builder, DeepChainsNeedNoRecursion) {
  Scenario s;
  const Guid network = s.Add("network");
  Guid layer = s.AddLayer(network, "first");
  Guid custom = s.Add("custom");
  for (int i = 0; i < 20'000; ++i) {
    const Guid next = s.AddLayer(network, "next");
    s.Retain(std::exchange(layer, next), next, "connection");
    const Guid child = s.Add("custom");
    s.Retain(child, std::exchange(custom, child), "child");
  }
  const Model model = s.Build({.keep_records = false});
  EXPECT_THAT(CodesOf(model), IsEmpty());
  EXPECT_EQ(model.layers.size(), 20'001U);
  EXPECT_EQ(model.others.size(), 20'001U);
}

TEST(Builder, ALongRunSurvivesTheGrowthOfItsTable) {
  constexpr Nanos kCount = 70'000;
  Scenario s;
  const Guid workload = s.AddWorkload(s.AddLayer(s.Add("network"), "only"));
  const Guid inference = s.BeginInference(0, 0);
  for (Nanos i = 0; i < kCount; ++i) s.Execute(inference, workload, i * kCount, i * kCount + i);
  s.End(inference, kCount * kCount);
  const Model model = s.Build({.keep_records = false});
  ASSERT_EQ(model.executions.size(), kCount);
  for (Nanos i = 0; i < kCount; ++i) ASSERT_EQ(model.executions[i].span, (Span{i * kCount, i}));
}

TEST(Builder, LimitsAreNamed) {
  const auto names = [](const char* limit) {
    return ::testing::ThrowsMessage<LimitError>(::testing::HasSubstr(limit));
  };
  const ThreeLayers s;
  EXPECT_THAT([&] { return s.Build({.limits = {.layers = 2}}); }, names("layer count limit"));
  EXPECT_THAT([&] { return s.Build({.limits = {.label_bytes = 8}}); }, names("label length limit"));
}

}  // namespace
}  // namespace inferlap::test
