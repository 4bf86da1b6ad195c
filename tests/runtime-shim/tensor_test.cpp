// Tensors, their quantisation, and their text.
#include <limits>

#include "inferlap/runtime/format.hpp"
#include "runtime-shim/graphs.hpp"

namespace inferlap::runtime {
namespace {

using ::testing::ElementsAre;

TEST(Tensor, KeepsItsLayoutInCopiesAndViews) {
  for (const Layout layout : {Layout::kUnknown, Layout::kNchw, Layout::kNhwc}) {
    Tensor original({{1, 2, 1, 1}, DataType::kFloat32, layout}, {1, 2});
    const Tensor copy = original;
    const ConstTensorView view = original.MutableView();
    EXPECT_EQ(copy.Info().layout, layout);
    EXPECT_EQ(view.info.layout, layout);
    original.MutableView().bytes[3] = std::byte{0};
    EXPECT_NE(view.At(0), 1);
    EXPECT_EQ(copy.View().At(0), 1);
  }
}

TEST(Tensor, QuantisesToTheNearestStepWithinRange) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const float infinity = std::numeric_limits<float>::infinity();
  const std::vector<float> values{0.2F, 0.25F, -0.25F, -1e6F, infinity, nan};
  const Tensor bytes({{6}, DataType::kUint8, Layout::kUnknown, {0.5F, 10}}, values);
  EXPECT_THAT(bytes.Values(), ElementsAre(0, 0.5F, -0.5F, -5, 122.5F, 0));
  EXPECT_EQ(bytes.View().bytes[1], std::byte{11});
  EXPECT_THAT(Tensor({{6}, DataType::kInt16, Layout::kUnknown, {0.5F, 0}}, values).Values(),
              ElementsAre(0, 0.5F, -0.5F, -16384, 16383.5F, 0));
  EXPECT_EQ(Tensor({{6}, DataType::kInt32}, values).View().At(4), 2147483647);
  EXPECT_EQ(Tensor::OfInt32({1}, {16777217}).View().At(0), 16777217);
}

TEST(Tensor, RefusesWhatDoesNotFit) {
  EXPECT_THAT(
      [] {
        Tensor({{2, 2}}, {1, 2, 3});
      },
      RefusesWith("expected 4 values for the shape [2,2], but got 3"));
  EXPECT_THAT([] { Shape({1, 1, 1, 1, 1, 1, 1}); }, RefusesWith("at most 6 dimensions"));
  EXPECT_THAT([] { return Tensor(TensorInfo{{2}}).View().At(2); }, RefusesWith("no element 2"));
  EXPECT_EQ((TensorInfo{{65536, 65536, 65536, 65536}}.Bytes()),
            std::numeric_limits<std::uint64_t>::max());
}

TEST(Tensor, PrintsWithFmtAndInTestFailures) {
  const TensorInfo info{{1, 3, 1, 1}, DataType::kUint8, Layout::kNchw, {0.5F, 3}};
  const Tensor tensor(info, {-1, 0, 2.5F});
  EXPECT_EQ(fmt::format("{}|{:>6}|{}|{}", info.shape, info.type, info.layout, info.quantization),
            "[1,3,1,1]| uint8|NCHW|scale 0.5, offset 3");
  const std::string text = "[1,3,1,1] uint8 NCHW (scale 0.5, offset 3) {-1, 0, 2.5}";
  EXPECT_EQ(fmt::format("{}", tensor), text);
  EXPECT_EQ(::testing::PrintToString(tensor), text);
  EXPECT_EQ(::testing::PrintToString(std::tuple(Layout::kUnknown, DataType::kInt16, Shape{2, 3})),
            "(unknown, int16, [2,3])");
  EXPECT_EQ(ToString(Tensor(TensorInfo{{9}})), "[9] float32 {0, 0, 0, 0, 0, 0, 0, 0, ...}");
}

TEST(Tensor, IsRandomByItsSeed) {
  // The C++ standard gives the 10,000th number of mt19937_64 from the seed 5489.
  const std::vector<float> values = RandomTensor({{10000}}, 5489).Values();
  EXPECT_NEAR(values.back(), 9981545732273789042.0 / 0x1p63 - 1, 1e-6);
  EXPECT_THAT(values, ::testing::Each(::testing::AllOf(::testing::Ge(-1), ::testing::Le(1))));
  EXPECT_NE(values, RandomTensor({{10000}}, 1).Values());
}

}  // namespace
}  // namespace inferlap::runtime
