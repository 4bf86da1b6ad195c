// Network files: what they mean, and what is said of bad ones.
#include "inferlap/runtime/network_file.hpp"

#include <algorithm>
#include <numeric>

#include "inferlap/runtime/test_engine.hpp"
#include "runtime-shim/graphs.hpp"

namespace inferlap::runtime {
namespace {

// The layers, between an input "in" and an output.
std::string FileWith(const std::string& layers, const std::string& heading = "") {
  return "{" + heading + R"("layers": [{"name": "in", "operator": "Input", "shape": [2,5,6,3]},)" +
         layers + R"(, {"name": "out", "operator": "Output"}]})";
}

std::string FileWithLayer(const std::string& members, const std::string& heading = "") {
  return FileWith(R"({"name": "x", "operator": )" + members + "}", heading);
}

Tensor ResultOf(const std::string& text, const NetworkOptions& options = {}) {
  Interpreter interpreter(ParseNetwork(text, "net.json", options));
  const Tensor input = RandomTensor(interpreter.Inputs().at(0), 7);
  const ConstTensorView output = interpreter.Run(std::vector{input.View()}).at(0);
  Tensor result(output.info);
  std::copy(output.bytes.begin(), output.bytes.end(), result.MutableView().bytes.begin());
  return result;
}

template <typename Op>
Op OperatorIn(const std::string& members) {
  return std::get<Op>(ParseNetwork(FileWithLayer(members), "net.json").layers.at(1).op);
}

auto Sides(const Margins& m) { return std::vector{m.top, m.bottom, m.left, m.right}; }
auto Sides(Size2d size) { return std::vector{size.height, size.width}; }

TEST(NetworkFile, GivesOperatorsTheirParameters) {
  using ::testing::ElementsAre;
  const Filter filter = OperatorIn<Convolution2d>(R"("Convolution2d", "filters": 4, "bias": false,
      "kernel": [3, 2], "stride": [2, 1], "dilation": [1, 3], "padding": "same")")
                            .filter;
  EXPECT_EQ(filter.weights.Info(), Nhwc({4, 3, 2, 3}));
  EXPECT_FALSE(filter.bias);
  EXPECT_THAT(Sides(filter.stride), ElementsAre(2, 1));
  EXPECT_THAT(Sides(filter.dilation), ElementsAre(1, 3));
  EXPECT_THAT(Sides(filter.padding), ElementsAre(1, 1, 1, 2));
  EXPECT_EQ(OperatorIn<DepthwiseConvolution2d>(
                R"("DepthwiseConvolution2d", "kernel": 3, "multiplier": 2)")
                .filter.weights.Info(),
            Nhwc({1, 3, 3, 6}));

  const auto pool = OperatorIn<Pooling2d>(R"("Pooling2d", "method": "l2", "window": [2, 3],
      "padding": [0, 1, 2, 0], "round_up": true)");
  EXPECT_EQ(pool.method, Pooling2d::Method::kL2);
  EXPECT_THAT(Sides(pool.stride), ElementsAre(2, 3));
  EXPECT_THAT(Sides(pool.padding), ElementsAre(0, 1, 2, 0));
  EXPECT_TRUE(pool.round_up && !pool.count_padding);

  const auto lrn = OperatorIn<Normalization>(
      R"("Normalization", "channels": "within", "size": 5.0, "alpha": 2, "beta": 0.5, "k": 4)");
  EXPECT_EQ(std::tie(lrn.channels, lrn.size, lrn.alpha, lrn.beta, lrn.k),
            std::tuple(Normalization::Channels::kWithin, 5U, 2.F, 0.5F, 4.F));
  const auto relu6 = OperatorIn<Activation>(R"("activation", "function": "bounded_relu")");
  EXPECT_EQ(std::tie(relu6.function, relu6.a, relu6.b),
            std::tuple(Activation::Function::kBoundedRelu, 6.F, 0.F));
}

TEST(NetworkFile, MeansTheSameInEitherLayout) {
  const std::string text = FileWith(R"(
      {"name": "a", "operator": "BatchToSpaceNd", "inputs": ["in", "block"], "crops": [1,0,0,2]},
      {"name": "b", "operator": "Convolution2d", "filters": 2, "kernel": [3,2], "shape": [1,7,3,2]},
      {"name": "c", "operator": "Addition", "inputs": ["b", "offsets"]},
      {"name": "d", "operator": "DepthwiseConvolution2d", "kernel": 2, "multiplier": 2},
      {"name": "e", "operator": "Softmax"},
      {"name": "block", "operator": "Constant", "type": "int32", "shape": 2, "values": [2, 1]},
      {"name": "offsets", "operator": "Constant", "shape": [1,1,3,2], "values": [1,0,0,2,-1,0]},
      {"name": "f", "operator": "Mean", "inputs": "e", "axes": [1, -2]})");
  const Tensor nhwc = ResultOf(text);
  EXPECT_EQ(nhwc.Info().shape, (Shape{1, 4}));
  EXPECT_EQ(ParseNetwork(text, "", {.layout = Layout::kNchw}).layers[2].output.shape,
            (Shape{1, 2, 7, 3}));
  EXPECT_EQ(
      FindDifference(ResultOf(text, {.layout = Layout::kNchw}), nhwc, Tolerance::Absolute(1e-6)),
      std::nullopt);
  EXPECT_NE(ResultOf(text, {.seed = 2}).Values(), nhwc.Values());
  EXPECT_THAT([] { ResultOf(FileWithLayer(R"("Mean", "axes": 1)"), {.layout = Layout::kNchw}); },
              RefusesWith("would change places in NCHW"));
}

TEST(NetworkFile, MeansNearlyTheSameInEveryType) {
  const std::string text = FileWithLayer(R"("FullyConnected", "units": 9)");
  const std::vector<float> exact = ResultOf(text).Values();
  for (const auto& [type, error] :
       {std::pair(DataType::kUint8, 0.15F), {DataType::kInt16, 1e-3F}}) {
    const Tensor result = ResultOf(text, {.type = type});
    EXPECT_EQ(result.Info().type, type);
    EXPECT_THAT(result.Values(), ::testing::Pointwise(::testing::FloatNear(error), exact));
  }
}

TEST(NetworkFile, UsesAQuantisationOnlyWithItsOwnType) {
  const std::string text = FileWithLayer(
      R"("Activation", "quantization": {"scale": 2, "offset": 5})", R"("type": "uint8",)");
  EXPECT_EQ(ResultOf(text).Info().quantization, (Quantization{2, 5}));
  EXPECT_EQ(ResultOf(text, {.type = DataType::kInt16}).Info().quantization.offset, 0);
}

TEST(NetworkFile, NamesTheLayerAndTheCause) {
  const std::vector<std::pair<std::string, const char*>> files{
      {"", "not valid JSON: parse error at line 1, column 1"},
      {"{\n\"layers\": [,]}", "line 2, column 12"},
      {std::string("{}\0", 3), "byte 2 is NUL"},
      {"\xff\xfe{", "byte 2 is not UTF-16"},
      {std::string(100'000, '['), "nested more than 16 deep"},
      {"[]", "expected an object with \"layers\""},
      {"{}", "\"layers\" is missing"},
      {R"({"layers": []})", "no Output layer"},
      {R"({"layers": [3]})", "expected an object for \"layers\", but got 3"},
      {R"({"layers": [], "schema": "inferlap.tree/1"})", "unknown schema \"inferlap.tree/1\""},
      {R"({"layers": [], "layuot": "NCHW"})", "unknown key \"layuot\""},
      {FileWith("{}"), "layer 2: \"name\" is missing"},
      {FileWith(R"({"name": "a\u0000"})"), "layer 2: expected a name"},
      {FileWith(R"({"name": "in"})"), "layer 2: the name \"in\" is taken by layer 1"},
      {FileWithLayer(R"("Lstm")"), "layer \"x\": unknown operator \"Lstm\"; choose from Input, "},
      {FileWithLayer(R"("Mean", "inputs": "y")"), "(Mean): its input \"y\" is not a layer's name"},
      {FileWithLayer(R"("Mean", "inputs": [])"), "(Mean): expected 1 input, but got 0"},
      {FileWithLayer(R"("Mean", "inputs": "out")"), "layer \"x\": it is part of a cycle: x -> out"},
      {FileWithLayer(R"("Mean", "axis": 1)"), "layer \"x\" (Mean): unknown key \"axis\""},
      {FileWithLayer(R"("Mean", "axes": 1, "axes": 2)"), "layer \"x\": \"axes\" appears twice"},
      {FileWithLayer(R"("Mean", "axes": 1.5)"), "from -6 to 5 for \"axes\", but got 1.5"},
      {FileWithLayer(R"("Mean", "keep_dims": "yes")"), "true or false for \"keep_dims\""},
      {FileWithLayer(R"("Mean", "shape": [2])"), "shape mismatch: expected an output of [1]"},
      {FileWithLayer(R"("Mean", "quantization": {"scale": 1})"), "but the type is float32"},
      {FileWithLayer(R"("Softmax", "beta": 1e99)"), "within float32's range"},
      {FileWithLayer(R"("Pooling2d")"), "\"window\" is missing"},
      {FileWithLayer(R"("Pooling2d", "window": [1,1,1])"), "[height, width] for \"window\""},
      {FileWithLayer(R"("Pooling2d", "window": 2, "padding": "full")"), "unknown padding"},
      {FileWithLayer(R"("Constant", "shape": [2], "values": [1])"), "expected 2 values"},
      {FileWithLayer(R"("Input", "shape": [])"), "is empty"},
  };
  for (const auto& file : files) {
    const auto parse = [&] { ParseNetwork(file.first, "net.json"); };
    EXPECT_THAT(parse,
                ::testing::ThrowsMessage<Error>(::testing::AllOf(
                    ::testing::StartsWith("net.json: "), ::testing::HasSubstr(file.second))));
  }
}

TEST(NetworkFile, RefusesLargeTensorsBeforeAllocatingThem) {
  for (const char* layer :
       {R"("Input", "shape": [2e9, 2e9, 2e9, 2e9])", R"("Constant", "shape": [2e9, 2e9])",
        R"("Convolution2d", "filters": 2e9, "kernel": 65535)",
        R"("Convolution2d", "filters": 1, "kernel": 1, "padding": 65535)",
        R"("FullyConnected", "units": 2e9)"}) {
    EXPECT_THAT([&] { ParseNetwork(FileWithLayer(layer), "net.json"); },
                RefusesWith<LimitError>("past its limit of 1073741824 bytes"))
        << layer;
  }
  // The input, the weights, the bias, the layer and the output.
  const std::string text = FileWithLayer(R"("FullyConnected", "units": 1)");
  constexpr std::uint64_t kBytes = 4 * (180 + 90 + 1 + 2 + 2);
  EXPECT_EQ(Interpreter(ParseNetwork(text, "", {.max_tensor_bytes = kBytes})).TensorBytes(),
            kBytes);
  EXPECT_THROW(ParseNetwork(text, "", {.max_tensor_bytes = kBytes - 1}), LimitError);
}

TEST(BundledNetworks, MobileNetGivesAThousandProbabilities) {
  const std::vector<float> values = ResultOf(FindBundledNetwork("mobilenet")->text()).Values();
  ASSERT_EQ(values.size(), 1000U);
  EXPECT_NEAR(std::accumulate(values.begin(), values.end(), 0.0), 1, 1e-5);
  // Values that had vanished or exploded on the way would leave them all equal, or all on one.
  const float largest = *std::max_element(values.begin(), values.end());
  EXPECT_GT(largest, 0.002);
  EXPECT_LT(largest, 0.99);
}

}  // namespace
}  // namespace inferlap::runtime
