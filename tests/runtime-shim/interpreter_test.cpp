// The interpreter, and the test engine over it.
#include <cmath>
#include <limits>

#include "inferlap/runtime/test_engine.hpp"
#include "runtime-shim/graphs.hpp"

namespace inferlap::runtime {
namespace {

TEST(Interpreter, RunsLayersAfterTheirInputs) {
  Graph graph;
  graph.Add("sum out", Output{}, {1});
  graph.Add("sum", Addition{}, {2, 3});
  graph.Add("square", Activation{Activation::Function::kSquare}, {3});
  graph.Add("x", Input{{{3}}});
  graph.Add("square out", Output{}, {2});
  EXPECT_THAT(TopologicalOrder(graph), ::testing::ElementsAre(3, 2, 1, 0, 4));
  TestEngine engine(graph);
  engine.AddInput({1, -2, 3});
  engine.AddExpectedOutput({3}, {2, 2, 12});
  engine.AddExpectedOutput({3}, {1, 4, 9});
  ASSERT_TRUE(engine.Infer());
  EXPECT_TRUE(engine.Compare());
}

TEST(Interpreter, NamesTheLayerThatCannotRun) {
  const auto loading = [](const Graph& graph) { return [graph] { return Interpreter(graph); }; };
  EXPECT_THAT(loading(OneLayer(Mean{}, {{{4}}}, {.shape = Shape{4}})),
              RefusesWith("layer \"subject\" (Mean): shape mismatch: expected an output of [1]"));
  EXPECT_THAT(loading(OneLayer(Mean{}, {{{4}}}, {.type = DataType::kInt16})),
              RefusesWith("types must match"));
  Graph graph = OneLayer(Addition{}, {{{4}}});
  graph.layers[1].inputs = {0, 2};
  EXPECT_THAT(loading(graph), RefusesWith("cycle: subject -> out -> subject"));
  graph.layers[1].inputs = {0, 3};
  EXPECT_THAT(loading(graph), RefusesWith("its input, layer 3, does not exist"));
}

TEST(Interpreter, SortsAChainTooLongForRecursion) {
  Graph graph;
  graph.layers.resize(100'000);
  for (std::size_t i = 1; i < graph.layers.size(); ++i) graph.layers[i - 1].inputs = {i};
  EXPECT_EQ(TopologicalOrder(graph).front(), 99'999U);
  graph.layers.back().inputs = {0};
  EXPECT_THAT([&] { TopologicalOrder(graph); },
              ::testing::ThrowsMessage<Error>(::testing::EndsWith(" -> ... -> ")));
}

TEST(Interpreter, RefusesInputsThatAreNotAsDeclared) {
  Interpreter interpreter(OneLayer(Softmax{}, {Nhwc({1, 2, 2, 2})}));
  const auto running = [&](const ConstTensorView& input) {
    return [&interpreter, input] { interpreter.Run({&input, 1}); };
  };
  EXPECT_THAT([&] { interpreter.Run({}); }, RefusesWith("expected 1 input, but got 0"));
  EXPECT_THAT(running({Nhwc({2, 2, 2, 2})}),
              RefusesWith("layer \"in\" (Input): expected [1,2,2,2] float32 NHWC, but got [2,2"));
  EXPECT_THAT(running({Nchw({1, 2, 2, 2})}), RefusesWith("but got [1,2,2,2] float32 NCHW"));
  EXPECT_THAT(running({Nhwc({1, 2, 2, 2})}), RefusesWith("expected 32 bytes"));
}

TEST(Interpreter, TakesShapesFromEachRunWhenDynamic) {
  TestEngine engine(OneLayer(Mean{{1}}, {TensorInfo{}}), Shapes::kDynamic);
  engine.AddInput({1, 2}, {1, 3});
  engine.AddExpectedOutput({1}, {2});
  ASSERT_TRUE(engine.Infer());
  EXPECT_TRUE(engine.Compare());

  engine.Reset();
  engine.AddInput({2}, {1, 3});
  EXPECT_THAT(engine.Infer().message(), ::testing::StartsWith("layer \"subject\" (Mean): "));

  engine.Reset();
  engine.AddInput({1, 2, 3}, {1, 2, 3, 5, 6, 7});
  engine.AddExpectedOutput({1, 3}, {3, 4, 5});
  ASSERT_TRUE(engine.Infer());
  EXPECT_TRUE(engine.Compare());
}

TEST(Interpreter, KeepsToItsLimitOfMemory) {
  // Input, Softmax and Output have 40 bytes each.
  const Graph graph = OneLayer(Softmax{}, {{{10}}});
  EXPECT_EQ(Interpreter(graph, {.max_tensor_bytes = 120}).TensorBytes(), 120U);
  EXPECT_THAT([&] { return Interpreter(graph, {.max_tensor_bytes = 119}); },
              RefusesWith<LimitError>("layer \"out\" (Output): a tensor of [10] float32"));

  Interpreter dynamic(graph, {.shapes = Shapes::kDynamic, .max_tensor_bytes = 120});
  const auto run = [&](std::uint32_t size) {
    const Tensor input(TensorInfo{{size}});
    return dynamic.Run(std::vector{input.View()})[0].info.shape;
  };
  EXPECT_EQ(run(10), Shape{10});
  EXPECT_THROW(run(11), LimitError);
  EXPECT_EQ(run(9), Shape{9});
}

std::string Verdict(const Tensor& actual, const Tensor& expected, Tolerance tolerance) {
  TestEngine engine(OneLayer(Output{}, {actual.Info()}));
  engine.AddInputTensor(actual);
  engine.AddExpectedOutput(expected);
  EXPECT_TRUE(engine.Infer());
  const ::testing::AssertionResult result = engine.Compare(tolerance);
  return result ? "close" : result.message();
}

TEST(TestEngine, NamesTheFirstWrongElement) {
  EXPECT_EQ(Verdict({{{2, 3}}, {1, 2, 3, 4, 5.5F, 9}}, {{{2, 3}}, {1, 2, 3, 4, 5, 6}},
                    Tolerance::Absolute(0.25)),
            "output 0: element [1,1] of [2,3] float32: expected 5, but got 5.5 (2 of 6 differ)");
  EXPECT_EQ(Verdict({{{2}}, {1, 2}}, {{{1, 2}}, {1, 2}}, Tolerance::Absolute(1)),
            "output 0: expected [1,2] float32, but got [2] float32");
  EXPECT_NE(Verdict({Nhwc({1, 1, 1, 1}), {1}}, {Nchw({1, 1, 1, 1}), {1}}, {}), "close");
}

TEST(TestEngine, HoldsToEachKindOfTolerance) {
  const auto close = [](float actual, float expected, Tolerance tolerance,
                        DataType type = DataType::kFloat32) {
    const TensorInfo info{{1}, type, Layout::kUnknown, {0.1F, 0}};
    return Verdict({info, {actual}}, {info, {expected}}, tolerance) == "close";
  };
  const float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_TRUE(close(1 + 0x4p-23F, 1, Tolerance::MantissaBits(2)));
  EXPECT_FALSE(close(1 + 0x5p-23F, 1, Tolerance::MantissaBits(2)));
  EXPECT_TRUE(close(-0x1p-149F, 0x1p-149F, Tolerance::MantissaBits(1)));
  EXPECT_FALSE(close(-1, 1, Tolerance::MantissaBits(23)));
  EXPECT_TRUE(close(1.5F, 1, Tolerance::Absolute(0.5)));
  EXPECT_FALSE(close(1.51F, 1, Tolerance::Absolute(0.5)));
  EXPECT_TRUE(close(1.1F, 1, Tolerance::Steps(1), DataType::kUint8));
  EXPECT_FALSE(close(1.2F, 1, Tolerance::Steps(1), DataType::kUint8));
  EXPECT_TRUE(close(nan, nan, {}));
  EXPECT_FALSE(close(nan, 1, Tolerance::Absolute(1e30)));
}

TEST(TestEngine, FailsWithNothingToCompare) {
  TestEngine engine(OneLayer(Output{}, {{{1}}}));
  engine.AddInput({1});
  EXPECT_THAT([&] { engine.AddInput({2}); }, RefusesWith("no further input"));
  ASSERT_TRUE(engine.Infer());
  EXPECT_STREQ(engine.Compare().message(), "expected 0 outputs, but got 1");
  engine.Reset();
  EXPECT_STREQ(engine.Compare().message(), "nothing was inferred");
  EXPECT_FALSE(engine.Infer());
}

}  // namespace
}  // namespace inferlap::runtime
