// Worked examples of the workloads, and the reasons that the support query gives.
#include <numeric>

#include "inferlap/runtime/test_engine.hpp"
#include "runtime-shim/graphs.hpp"

namespace inferlap::runtime {
namespace {

// 1, 2, 3 and so on.
Tensor Counting(const TensorInfo& info) {
  std::vector<float> values(info.shape.Elements());
  std::iota(values.begin(), values.end(), 1.0F);
  return {info, values};
}

::testing::AssertionResult Gives(const Operator& op, const Tensor& input, const Shape& shape,
                                 const std::vector<float>& values) {
  TestEngine engine(OneLayer(op, {input.Info()}));
  engine.AddInputTensor(input);
  TensorInfo expected = input.Info();
  expected.shape = shape;
  expected.layout = Layout::kUnknown;
  engine.AddExpectedOutput(Tensor(expected, values));
  const ::testing::AssertionResult inferred = engine.Infer();
  return inferred ? engine.Compare() : inferred;
}

TEST(MeanWorkload, WorkedExamples) {
  const Tensor input = Counting({{2, 3}});
  EXPECT_TRUE(Gives(Mean{}, input, {1}, {3.5F}));
  EXPECT_TRUE(Gives(Mean{{}, true}, input, {1, 1}, {3.5F}));
  EXPECT_TRUE(Gives(Mean{{0}}, input, {3}, {2.5F, 3.5F, 4.5F}));
  EXPECT_TRUE(Gives(Mean{{-1, 1}, true}, input, {2, 1}, {2, 5}));
  EXPECT_TRUE(Gives(Mean{{2, 0}}, Counting({{2, 2, 2}}), {2}, {3.5F, 5.5F}));
  EXPECT_TRUE(Gives(Mean{{0}}, Counting({{2, 2}, DataType::kUint8, Layout::kUnknown, {0.5F, 9}}),
                    {2}, {2, 3}));
}

TEST(BatchToSpaceWorkload, WorkedExamples) {
  const BatchToSpaceNd square{Size2d{2, 2}};
  EXPECT_TRUE(Gives(square, Counting(Nhwc({4, 1, 2, 1})), {1, 2, 4, 1}, {1, 3, 2, 4, 5, 7, 6, 8}));
  EXPECT_TRUE(Gives(square, Counting(Nhwc({4, 1, 1, 2})), {1, 2, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8}));
  EXPECT_TRUE(Gives(square, Counting(Nchw({4, 2, 1, 1})), {1, 2, 2, 2}, {1, 3, 5, 7, 2, 4, 6, 8}));
  EXPECT_TRUE(Gives(BatchToSpaceNd{Size2d{2, 2}, {1, 0, 1, 1}}, Counting(Nhwc({4, 1, 2, 1})),
                    {1, 1, 2, 1}, {7, 6}));
  EXPECT_TRUE(Gives(BatchToSpaceNd{Size2d{1, 2}}, Counting(Nhwc({4, 1, 1, 1})), {2, 1, 2, 1},
                    {1, 3, 2, 4}));
}

TEST(BatchToSpaceWorkload, TakesItsBlockShapeFromAConstant) {
  Graph graph = OneLayer(BatchToSpaceNd{}, {Nhwc({2, 1, 2, 1})});
  const std::size_t block = graph.Add("block", Constant{Tensor::OfInt32({2}, {1, 2})});
  graph.layers[1].inputs.push_back(block);
  TestEngine engine(graph);
  engine.AddInput({1, 2, 3, 4});
  engine.AddExpectedOutput({1, 1, 4, 1}, {1, 3, 2, 4});
  ASSERT_TRUE(engine.Infer());
  EXPECT_TRUE(engine.Compare());
}

TEST(BatchToSpaceWorkload, TakesItsBlockShapeFromEachRunWhenDynamic) {
  const Graph graph = OneLayer(BatchToSpaceNd{}, {Nhwc({2, 1, 2, 1}), {{2}, DataType::kInt32}});
  EXPECT_THAT([&] { return Interpreter(graph); }, RefusesWith("a Constant or shapes dynamic"));
  TestEngine engine(graph, Shapes::kDynamic);
  const auto infer = [&](float height, float width) {
    engine.Reset();
    engine.AddInput({1, 2, 3, 4});
    engine.AddInput({height, width});
    return engine.Infer();
  };
  ASSERT_TRUE(infer(1, 2));
  engine.AddExpectedOutput({1, 1, 4, 1}, {1, 3, 2, 4});
  EXPECT_TRUE(engine.Compare());
  EXPECT_THAT(infer(-1, 2).message(), ::testing::HasSubstr("at least 1x1, but got -1x2"));
  ASSERT_TRUE(infer(2, 1));
  engine.AddExpectedOutput({1, 2, 2, 1}, {1, 2, 3, 4});
  EXPECT_TRUE(engine.Compare());
}

TEST(NormalizationWorkload, WorkedExamples) {
  const Tensor input = Counting(Nhwc({1, 1, 2, 2}));
  EXPECT_TRUE(Gives(Normalization{}, input, {1, 1, 2, 2}, {1 / 6.F, 2 / 6.F, 3 / 26.F, 4 / 26.F}));
  EXPECT_TRUE(Gives(Normalization{Normalization::Channels::kWithin}, input, {1, 1, 2, 2},
                    {1 / 11.F, 2 / 21.F, 3 / 11.F, 4 / 21.F}));
}

TEST(Workloads, HoldUpOutsideTheUnitRange) {
  using Function = Activation::Function;
  const Tensor input({{4}}, {-1000, -3, 4, 1000});
  EXPECT_TRUE(Gives(Activation{Function::kHardSwish}, input, {4}, {0, 0, 4, 1000}));
  const Tensor large({{2}}, {-1000, 1000});
  EXPECT_TRUE(Gives(Activation{Function::kSoftRelu}, large, {2}, {0, 1000}));
  EXPECT_TRUE(Gives(Activation{Function::kSigmoid}, large, {2}, {0, 1}));
  EXPECT_TRUE(Gives(Softmax{}, large, {2}, {0, 1}));
  EXPECT_TRUE(Gives(Softmax{-1}, large, {2}, {1, 0}));
}

std::string WhyNot(const Operator& op, const std::vector<TensorInfo>& inputs,
                   const TensorInfo& output = {{1}}) {
  std::vector<ConstTensorView> operands;
  operands.reserve(inputs.size());
  for (const TensorInfo& info : inputs) operands.push_back({info});
  const Support support = QuerySupport(op, operands, output);
  return support ? "supported" : support.reason;
}

TEST(SupportQuery, JudgesMean) {
  const TensorInfo input{{2, 3, 4}};
  EXPECT_EQ(WhyNot(Mean{{1}}, {input}, {{2, 4}}), "supported");
  EXPECT_EQ(WhyNot(Mean{{1}}, {input}, {{2, 4}, DataType::kUint8}),
            "the input's and the output's types must match, but are float32 and uint8");
  EXPECT_EQ(WhyNot(Mean{{1}, true}, {input}, {{2, 4}}),
            "shape mismatch: expected an output of 3 dimensions, [2,1,4], but got 2, [2,4]");
  EXPECT_EQ(WhyNot(Mean{{1}}, {input}, {{2, 3}}),
            "shape mismatch: expected an output of [2,4], but got [2,3]");
  EXPECT_EQ(WhyNot(Mean{{3}}, {input}),
            "expected an axis from -3 to 2 for the shape [2,3,4], but got 3");
}

TEST(SupportQuery, SaysWhyNot) {
  const TensorInfo image = Nhwc({2, 4, 4, 3});
  const TensorInfo bytes{image.shape, DataType::kUint8, Layout::kNhwc};
  const auto quantised = [](DataType type, Quantization quantization) {
    return TensorInfo{{1}, type, Layout::kUnknown, quantization};
  };
  const Tensor weights(Nhwc({5, 3, 3, 3}));
  const std::vector<std::pair<std::string, const char*>> answers{
      {WhyNot(Mean{}, {}), "expected 1 input, but got 0"},
      {WhyNot(Mean{}, {{{2}, DataType::kInt32}}), "float32, uint8 or int16, but got int32"},
      {WhyNot(Mean{}, {{{2, 0}}}), "[2,0], is empty"},
      {WhyNot(Mean{}, {Nhwc({2, 2})}), "in the layout NHWC, but got 2"},
      {WhyNot(Mean{}, {quantised(DataType::kUint8, {0, 0})}), "positive scale"},
      {WhyNot(Mean{}, {quantised(DataType::kUint8, {1, 256})}), "offset from 0 to 255"},
      {WhyNot(Mean{}, {quantised(DataType::kInt16, {1, 1})}), "int16 is symmetric"},
      {WhyNot(Output{}, {{{1}, DataType::kUint8}}, quantised(DataType::kUint8, {2, 0})),
       "a copy keeps its quantisation"},
      {WhyNot(Softmax{}, {image}, Nchw(image.shape)), "layout to be NHWC, but it is NCHW"},
      {WhyNot(Activation{Activation::Function::kBoundedRelu, 0, 6}, {image}), "upper bound"},
      {WhyNot(Addition{}, {image, Nhwc({2, 4, 2, 3})}), "cannot add [2,4,4,3] and [2,4,2,3]"},
      {WhyNot(Addition{}, {image, {{3}}}), "cannot add [2,4,4,3] and [3]"},
      {WhyNot(Addition{}, {image, bytes}), "types must match"},
      {WhyNot(Addition{}, {image, Nchw(image.shape)}), "layouts must match"},
      {WhyNot(BatchToSpaceNd{}, {image}), "either as a parameter or as a second input"},
      {WhyNot(BatchToSpaceNd{}, {image, {{2}}}), "[2] int32, but got [2] float32"},
      {WhyNot(BatchToSpaceNd{Size2d{0, 1}}, {image}), "at least 1x1, but got 0x1"},
      {WhyNot(BatchToSpaceNd{Size2d{2, 2}}, {image}), "a multiple of 4 batches"},
      {WhyNot(BatchToSpaceNd{Size2d{2, 1}, {4, 4, 0, 0}}, {image}), "leave nothing of a side of 8"},
      {WhyNot(Normalization{}, {{image.shape}}), "NCHW or NHWC for the input, but it is unknown"},
      {WhyNot(Normalization{}, {{{4, 3}}}), "expected 4 dimensions for the input, but got 2"},
      {WhyNot(Normalization{.size = 2}, {image}), "odd size"},
      {WhyNot(Pooling2d{.window = {5, 1}}, {image}), "a window of 5 does not fit a side of 4"},
      {WhyNot(Pooling2d{.stride = {1, 0}}, {image}), "stride of at least 1x1"},
      {WhyNot(Pooling2d{.padding = {0, 0, 0, 1}}, {image}), "would hold nothing else"},
      {WhyNot(Convolution2d{{weights}}, {Nchw(image.shape)}), "for 3 channels"},
      {WhyNot(Convolution2d{{weights}}, {bytes}), "weights of the input's type, uint8"},
      {WhyNot(Convolution2d{{weights, Tensor(TensorInfo{{4}})}}, {image}),
       "a bias of [5] float32, but got [4] float32"},
      {WhyNot(Convolution2d{{.weights = weights, .padding = {~0U, ~0U, 0, 0}}}, {image}),
       "is too large"},
      {WhyNot(DepthwiseConvolution2d{{weights}}, {image}), "weights of 1 batch"},
      {WhyNot(FullyConnected{weights}, {image}), "weights of [outputs,48]"},
      {WhyNot(FullyConnected{weights}, {{{3}}}), "at least 2 dimensions"},
  };
  for (const auto& [answer, reason] : answers) EXPECT_THAT(answer, ::testing::HasSubstr(reason));
}

}  // namespace
}  // namespace inferlap::runtime
