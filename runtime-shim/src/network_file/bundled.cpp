// The networks that come with inferlap. They are network files like any other.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <vector>

#include "inferlap/runtime/network_file.hpp"

namespace inferlap::runtime {
namespace {

// A network file, with a layer on each line.
class NetworkText {
 public:
  explicit NetworkText(std::string_view input_shape) {
    Add("input", Input::kName, fmt::format(R"("shape": {})", input_shape));
  }

  [[nodiscard]] const std::string& Last() const { return last_; }

  NetworkText& Add(const std::string& name, std::string_view op, std::string_view members = "") {
    lines_.push_back(fmt::format(R"({{"name": "{}", "operator": "{}"{}{}}})", name, op,
                                 members.empty() ? "" : ", ", members));
    last_ = name;
    return *this;
  }

  std::string Finish() {
    Add("output", Output::kName);
    return fmt::format(R"({{
  "schema": "inferlap.network/1",
  "layout": "NHWC",
  "type": "float32",
  "layers": [
    {}
  ]
}}
)",
                       fmt::join(lines_, ",\n    "));
  }

 private:
  std::vector<std::string> lines_;
  std::string last_;
};

std::string NormalizationText() {
  return NetworkText("[1, 8, 8, 4]")
      .Add("normalization", Normalization::kName, R"("channels": "across", "size": 3)")
      .Finish();
}

std::string MeanText() {
  return NetworkText("[1, 16, 16, 8]")
      .Add("mean", Mean::kName, R"("axes": [1, 2], "keep_dims": true)")
      .Finish();
}

std::string BatchToSpaceText() {
  return NetworkText("[4, 8, 8, 4]")
      .Add("batch_to_space", BatchToSpaceNd::kName, R"("block_shape": 2, "crops": [0, 0, 1, 1])")
      .Finish();
}

void AddRelu6(NetworkText& text) {
  text.Add(text.Last() + "_relu", Activation::kName, R"("function": "bounded_relu")");
}

void AddPointwise(NetworkText& text, const std::string& name, int filters) {
  text.Add(name, Convolution2d::kName, fmt::format(R"("filters": {}, "kernel": 1)", filters));
}

// MobileNetV2's layers, at 0.35 of its width and for images of 96 by 96.
std::string MobileNetText() {
  struct Stage {
    int expansion, channels, blocks, stride;
  };
  constexpr std::array<Stage, 7> kStages{{{1, 8, 1, 1},
                                          {6, 8, 2, 2},
                                          {6, 16, 3, 2},
                                          {6, 24, 4, 2},
                                          {6, 32, 3, 1},
                                          {6, 56, 3, 2},
                                          {6, 112, 1, 1}}};
  NetworkText text("[1, 96, 96, 3]");
  AddRelu6(text.Add("stem", Convolution2d::kName,
                    R"("filters": 16, "kernel": 3, "stride": 2, "padding": "same")"));
  int channels = 16;
  int number = 0;
  for (const Stage& stage : kStages) {
    for (int i = 0; i < stage.blocks; ++i) {
      const std::string block = fmt::format("block{}/", number++);
      const std::string shortcut = text.Last();
      if (stage.expansion > 1) {
        AddPointwise(text, block + "expand", channels * stage.expansion);
        AddRelu6(text);
      }
      AddRelu6(text.Add(block + "depthwise", DepthwiseConvolution2d::kName,
                        fmt::format(R"("kernel": 3, "stride": {}, "padding": "same")",
                                    i == 0 ? stage.stride : 1)));
      AddPointwise(text, block + "project", stage.channels);
      if (i > 0) {
        text.Add(block + "add", Addition::kName,
                 fmt::format(R"("inputs": ["{}", "{}"])", shortcut, text.Last()));
      }
      channels = stage.channels;
    }
  }
  AddPointwise(text, "head", 1280);
  AddRelu6(text);
  return text.Add("pool", Pooling2d::kName, R"("method": "average", "window": 3)")
      .Add("logits", FullyConnected::kName, R"("units": 1000)")
      .Add("softmax", Softmax::kName)
      .Finish();
}

constexpr std::array<BundledNetwork, 4> kBundledNetworks{{
    {"normalization", "Normalization across the channels of an 8x8x4 image", NormalizationText},
    {"mean", "Mean over the height and width of a 16x16x8 image", MeanText},
    {"batch-to-space", "BatchToSpaceNd of four 8x8x4 images, with crops", BatchToSpaceText},
    {"mobilenet", "MobileNetV2's layers at width 0.35 on a 96x96x3 image, with seeded weights",
     MobileNetText},
}};

}  // namespace

std::span<const BundledNetwork> BundledNetworks() { return kBundledNetworks; }

const BundledNetwork* FindBundledNetwork(std::string_view name) {
  for (const BundledNetwork& network : kBundledNetworks) {
    if (network.name == name) return &network;
  }
  return nullptr;
}

}  // namespace inferlap::runtime
