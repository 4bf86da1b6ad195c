// Every workload against real Arm NN, for each type and layout, on seeded inputs in [-1, 1].
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "inferlap/runtime/format.hpp"
#include "inferlap/runtime/test_engine.hpp"
#include "runtime-shim/armnn/reference.hpp"
#include "runtime-shim/graphs.hpp"

namespace inferlap::runtime {
namespace {

constexpr double kFloatTolerance = 1e-5;

class AgreesWithArmnn : public ::testing::TestWithParam<std::tuple<DataType, Layout>> {
 protected:
  static DataType Type() { return std::get<DataType>(GetParam()); }
  static Layout ImageLayout() { return std::get<Layout>(GetParam()); }

  // Covers [-bound, bound], with an offset that is not the middle.
  static Quantization Covering(float bound) {
    if (Type() == DataType::kUint8) return {bound / 120, 123};
    return Type() == DataType::kInt16 ? Quantization{bound / 32000, 0} : Quantization{};
  }

  // Four dimensions are given as NHWC.
  Tensor Seeded(Shape shape, float bound = 1) {
    const bool image = shape.Rank() == 4;
    if (image && ImageLayout() == Layout::kNchw) shape = {shape[0], shape[3], shape[1], shape[2]};
    return RandomTensor({shape, Type(), image ? ImageLayout() : Layout::kUnknown, Covering(bound)},
                        ++seed_);
  }

  Tensor SeededBias(std::uint32_t outputs) {
    if (Type() == DataType::kFloat32) return Seeded({outputs});
    const float scale = Covering(1).scale * Covering(1).scale;
    return RandomTensor({{outputs}, DataType::kInt32, Layout::kUnknown, {scale, 0}}, ++seed_);
  }

  std::vector<Filter> Filters(std::uint32_t batches, std::uint32_t channels,
                              std::uint32_t outputs) {
    const auto weights = [&](std::uint32_t height, std::uint32_t width) {
      return Seeded({batches, height, width, channels});
    };
    return {{weights(1, 1)},
            {weights(3, 3), SeededBias(outputs), {1, 1}, {1, 1}, {1, 1, 1, 1}},
            {weights(3, 2), SeededBias(outputs), {2, 3}, {1, 1}, {0, 1, 2, 0}},
            {weights(2, 3), std::nullopt, {1, 2}, {3, 2}, {2, 1, 0, 3}},
            {weights(1, 2), SeededBias(outputs), {1, 1}, {1, 1}, {2, 2, 3, 3}}};
  }

  static Tensor Reference(const Operator& op, const std::vector<Tensor>& inputs,
                          const TensorInfo& output) {
    // Within channels, Arm NN 20.08 reads any image as NCHW, so it is given one that is.
    const auto* normalization = std::get_if<Normalization>(&op);
    if (normalization != nullptr && normalization->channels == Normalization::Channels::kWithin &&
        output.layout == Layout::kNhwc) {
      return Transposed(RunOnArmnn(op, {Transposed(inputs[0])}, Transposed(Tensor(output)).Info()));
    }
    return RunOnArmnn(op, inputs, output);
  }

  // Computes the target and the reference. A `bound` gives the output its own quantisation.
  void Expect(const Operator& op, const std::vector<Tensor>& inputs, float bound = 0) {
    TensorInfo output = InferOutput(op, std::vector<ConstTensorView>(inputs.begin(), inputs.end()));
    if (bound != 0) output.quantization = Covering(bound);
    SCOPED_TRACE(fmt::format("case {}: {} giving {}", ++cases_, NameOf(op), output));
    std::vector<TensorInfo> infos;
    infos.reserve(inputs.size());
    for (const Tensor& input : inputs) infos.push_back(input.Info());

    TestEngine engine(OneLayer(op, infos, {.quantization = output.quantization}));
    for (const Tensor& input : inputs) engine.AddInputTensor(input);
    const Tensor reference = Reference(op, inputs, output);
    // A reference that saturated everywhere would prove nothing.
    const std::vector<float> values = reference.Values();
    ASSERT_TRUE(values.size() == 1 || std::set(values.begin(), values.end()).size() > 1);
    engine.AddExpectedOutput(reference);
    ASSERT_TRUE(engine.Infer());
    EXPECT_TRUE(engine.Compare(Type() == DataType::kFloat32 ? Tolerance::Absolute(kFloatTolerance)
                                                            : Tolerance::Steps(1)));
  }

 private:
  std::uint64_t seed_ = 0;
  int cases_ = 0;
};

TEST_P(AgreesWithArmnn, Copies) {
  Expect(Output{}, {Seeded({2, 3, 4, 5})});
  Expect(Constant{Seeded({3, 7})}, {});
}

TEST_P(AgreesWithArmnn, Activation) {
  using Function = Activation::Function;
  for (int i = 0; i <= static_cast<int>(Function::kHardSwish); ++i) {
    const Activation op{static_cast<Function>(i), 0.7F, -0.4F};
    for (const Shape& shape : {Shape{2, 3, 4, 5}, Shape{37}}) {
      Tensor input = Seeded(shape);
      if (op.function == Function::kSqrt) {
        std::vector<float> values = input.Values();
        for (float& value : values) value = std::abs(value);
        input = Tensor(input.Info(), values);
      }
      Expect(op, {input}, 1.5F);
    }
  }
}

TEST_P(AgreesWithArmnn, Addition) {
  Expect(Addition{}, {Seeded({2, 3, 4, 5}), Seeded({2, 3, 4, 5}, 3)}, 2);
  Expect(Addition{}, {Seeded({2, 3, 4, 5}), Seeded({1, 1, 1, 5})}, 2);
  Expect(Addition{}, {Seeded({2, 1, 4, 1}), Seeded({1, 3, 1, 5})}, 2);
  // Sums past the range saturate.
  Expect(Addition{}, {Seeded({6, 9}), Seeded({6, 1})}, 0.5F);
}

TEST_P(AgreesWithArmnn, BatchToSpaceNd) {
  Expect(BatchToSpaceNd{Size2d{1, 1}}, {Seeded({2, 3, 4, 2})});
  Expect(BatchToSpaceNd{Size2d{2, 2}}, {Seeded({4, 3, 2, 5})});
  Expect(BatchToSpaceNd{Size2d{2, 3}, {1, 0, 2, 1}}, {Seeded({12, 3, 4, 2})});
  Expect(BatchToSpaceNd{Size2d{3, 1}, {2, 3, 0, 1}}, {Seeded({9, 4, 3, 3})});
}

TEST_P(AgreesWithArmnn, Convolution2d) {
  for (const Filter& filter : Filters(5, 3, 5))
    Expect(Convolution2d{filter}, {Seeded({2, 7, 6, 3})}, 8);
  for (const Filter& filter : Filters(2, 1, 2))
    Expect(Convolution2d{filter}, {Seeded({1, 5, 9, 1})}, 8);
}

TEST_P(AgreesWithArmnn, DepthwiseConvolution2d) {
  for (const std::uint32_t outputs : {3U, 6U}) {
    for (const Filter& filter : Filters(1, outputs, outputs)) {
      Expect(DepthwiseConvolution2d{filter}, {Seeded({2, 7, 6, 3})}, 6);
    }
  }
}

TEST_P(AgreesWithArmnn, FullyConnected) {
  Expect(FullyConnected{Seeded({7, 5})}, {Seeded({1, 5})}, 4);
  Expect(FullyConnected{Seeded({4, 19}), SeededBias(4)}, {Seeded({3, 19})}, 6);
  Expect(FullyConnected{Seeded({6, 24}), SeededBias(6)}, {Seeded({2, 2, 3, 4})}, 8);
}

TEST_P(AgreesWithArmnn, Mean) {
  for (const bool keep_dims : {false, true}) {
    // Every set of axes, the empty one included.
    for (int set = 0; set < 16; ++set) {
      Mean op{.keep_dims = keep_dims};
      for (int axis = 0; axis < 4; ++axis) {
        if ((set >> axis & 1) != 0) op.axes.push_back(axis);
      }
      Expect(op, {Seeded({2, 3, 4, 5})}, 0.9F);
    }
    Expect(Mean{{-1, 0}, keep_dims}, {Seeded({3, 6, 2})}, 0.9F);
    Expect(Mean{{0}, keep_dims}, {Seeded({9})}, 0.9F);
  }
}

// Arm NN 20.08 quantises this output as it does the input, whatever the output declares.
TEST_P(AgreesWithArmnn, Normalization) {
  for (const auto channels : {Normalization::Channels::kAcross, Normalization::Channels::kWithin}) {
    Expect(Normalization{channels}, {Seeded({1, 8, 8, 4})});
    Expect(Normalization{channels, 1, 2, 0.5F, 1}, {Seeded({1, 2, 3, 4})});
    Expect(Normalization{channels, 5, 0.3F, 0.75F, 2}, {Seeded({2, 3, 6, 7})});
  }
}

TEST_P(AgreesWithArmnn, Pooling2d) {
  using Method = Pooling2d::Method;
  for (const Method method : {Method::kMax, Method::kAverage, Method::kL2}) {
    Expect(Pooling2d{method, {2, 2}, {2, 2}}, {Seeded({2, 6, 4, 3})});
    Expect(Pooling2d{method, {5, 4}, {1, 1}}, {Seeded({1, 5, 4, 8})});
    for (const bool count_padding : {false, true}) {
      for (const bool round_up : {false, true}) {
        Expect(Pooling2d{method, {3, 2}, {2, 3}, {1, 2, 0, 1}, count_padding, round_up},
               {Seeded({2, 7, 6, 3})}, 1.1F);
        Expect(Pooling2d{method, {3, 3}, {2, 2}, {1, 1, 1, 1}, count_padding, round_up},
               {Seeded({1, 6, 8, 2})}, 1.1F);
      }
    }
  }
}

TEST_P(AgreesWithArmnn, Softmax) {
  Expect(Softmax{}, {Seeded({3, 10})});
  Expect(Softmax{2.5F, 0}, {Seeded({6, 4})});
  for (const std::int32_t axis : {0, 1, -2, 3}) Expect(Softmax{1.5F, axis}, {Seeded({2, 3, 4, 5})});
}

INSTANTIATE_TEST_SUITE_P(Each, AgreesWithArmnn,
                         ::testing::Combine(::testing::Values(DataType::kFloat32, DataType::kUint8,
                                                              DataType::kInt16),
                                            ::testing::Values(Layout::kNhwc, Layout::kNchw)),
                         [](const auto& test) {
                           return fmt::format("{}_{}", std::get<DataType>(test.param),
                                              std::get<Layout>(test.param));
                         });

}  // namespace
}  // namespace inferlap::runtime
