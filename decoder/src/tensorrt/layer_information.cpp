// Reads the description of an engine that trtexec --exportLayerInfo writes.
#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "graph/readers.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap::graph {
namespace engine {
namespace {

using simdjson::dom::element;

// These give an empty result if the key is missing, or if its value has another type.
std::string TextOf(element object, std::string_view key) {
  std::string_view text;
  return object[key].get(text) == simdjson::SUCCESS ? std::string(text) : "";
}

std::vector<element> ElementsOf(element object, std::string_view key) {
  simdjson::dom::array array;
  std::vector<element> elements;
  if (object[key].get(array) != simdjson::SUCCESS) return elements;
  for (const element each : array) elements.push_back(each);
  return elements;
}

std::optional<Shape> NumbersOf(element object, std::string_view key) {
  if (!object[key].is_array()) return {};
  Shape numbers;
  for (const element each : ElementsOf(object, key)) {
    if (each.get(numbers.emplace_back()) != simdjson::SUCCESS) return {};
  }
  return numbers.size() <= kMostDimensions ? std::optional(numbers) : std::nullopt;
}

// It is free text: "Row major linear FP32" in release 8, and "Float" in 10.
void SetTypeAndLayout(const std::string& text, Tensor& tensor) {
  static constexpr auto kTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"BF16", "bfloat16"},
      {"BFloat16", "bfloat16"},
      {"FP32", "float32"},
      {"Float", "float32"},
      {"FP16", "float16"},
      {"Half", "float16"},
      {"FP8", "float8"},
      {"FP4", "float4"},
      {"UInt8", "uint8"},
      {"Int8", "int8"},
      {"INT8", "int8"},
      {"Int32", "int32"},
      {"INT32", "int32"},
      {"Int64", "int64"},
      {"Int4", "int4"},
      {"Bool", "bool"},
      {"BOOL", "bool"},
  });
  for (const auto& [word, type] : kTypes) {
    const std::size_t at = text.find(word);
    if (at == std::string::npos) continue;
    tensor.data_type = type;
    tensor.layout = text.substr(0, at > 0 ? at - 1 : 0);
    return;
  }
}

// The metadata has "[ONNX Layer: a]" for each source node, with control characters between them.
std::vector<std::string> SourcesOf(std::string_view metadata) {
  constexpr std::string_view kOpening = "[ONNX Layer: ";
  std::vector<std::string> sources;
  for (std::size_t at = 0; (at = metadata.find(kOpening)) != std::string_view::npos;) {
    metadata.remove_prefix(at + kOpening.size());
    const std::string_view entry = metadata.substr(0, metadata.find(kOpening));
    sources.emplace_back(entry.substr(0, entry.rfind(']')));
  }
  return sources;
}

class Reader {
 public:
  explicit Reader(const Limits& limits) : builder_(Format::kEngine, limits) {}

  Graph Read(const NextChunk& next) && {
    constexpr std::size_t kParsedBytesPerByte = 16;
    std::string text;
    for (Bytes chunk = next(); !chunk.empty(); chunk = next()) {
      builder_.Charge(chunk.size() * kParsedBytesPerByte);
      text += AsText(chunk);
    }
    simdjson::dom::parser parser;
    element root;
    if (const simdjson::error_code failure = parser.parse(text).get(root)) {
      throw Error(fmt::format("the layer information is damaged or cut off: {}",
                              simdjson::error_message(failure)));
    }
    for (const element layer : ElementsOf(root, "Layers")) ReadLayer(layer);
    return std::move(builder_.graph);
  }

 private:
  // A tensor is described anew wherever it is used, and not always with the same shape.
  TensorIndex ReadTensor(element object, bool is_input) {
    Tensor tensor{.name = TextOf(object, "Name"), .shape = NumbersOf(object, "Dimensions")};
    SetTypeAndLayout(TextOf(object, "Format/Datatype"), tensor);
    if (is_input) tensor.makers = makers_[tensor.name];
    return builder_.Add(std::move(tensor));
  }

  static void ReadParameters(element layer, Node& node) {
    for (const char* key :
         {"Kernel", "WindowSize", "Stride", "Dilation", "PrePadding", "PostPadding"}) {
      if (const auto numbers = NumbersOf(layer, key)) {
        node.attributes.push_back(NumbersAttribute(key, *numbers));
      }
    }
    for (const char* key : {"OutMaps", "Groups"}) {
      std::int64_t number = 0;
      if (layer[key].get(number) == simdjson::SUCCESS) {
        node.attributes.push_back(NumbersAttribute(key, {number}));
      }
    }
    for (const char* key : {"LayerType", "Activation", "PoolingType", "Origin", "TacticName"}) {
      if (std::string text = TextOf(layer, key); !text.empty()) {
        node.attributes.push_back({key, std::move(text)});
      }
    }
  }

  // Only the number of weights is given, and the shape follows from the parameters.
  void AddWeights(element layer, Node& node) {
    const bool is_transposed = node.op == "Deconvolution";
    const Attribute* const window = node.Find("Kernel");
    const Attribute* const outputs = node.Find("OutMaps");
    element weights;
    std::int64_t inputs = 0;
    if (outputs == nullptr || node.inputs.empty() ||
        layer["Weights"].get(weights) != simdjson::SUCCESS ||
        weights["Count"].get(inputs) != simdjson::SUCCESS) {
      return;
    }
    Shape shape = window != nullptr ? window->numbers : Shape();
    shape.insert(shape.begin(), outputs->numbers.front());
    for (const std::int64_t size : shape)
      inputs = size > 0 && inputs % size == 0 ? inputs / size : 0;
    if (inputs <= 0) return;
    shape.insert(shape.begin() + 1, inputs);
    const Attribute* const groups = node.Find("Groups");
    if (is_transposed) {
      const std::int64_t count = groups != nullptr ? groups->numbers.front() : 1;
      if (count <= 0 || shape[0] % count != 0) return;
      shape[1] = std::exchange(shape[0], inputs * count) / count;
    }
    Tensor tensor{.shape = std::move(shape), .is_constant = true};
    SetTypeAndLayout(TextOf(weights, "Type"), tensor);
    node.inputs.insert(node.inputs.begin() + 1, builder_.Add(std::move(tensor)));
    node.operands.form = is_transposed       ? Form::kTransposedIOW
                         : window != nullptr ? Form::kOIW
                                             : Form::kFullyConnected;
  }

  void ReadLayer(element layer) {
    constexpr std::size_t kMostMakers = 256;
    if (layer.is_string()) {
      throw Error(
          "the layer information has only names. Build the engine with "
          "--profilingVerbosity=detailed");
    }
    const std::string type = TextOf(layer, "LayerType");
    Node node{.name = TextOf(layer, "Name"),
              .op = TextOf(layer, "ParameterType"),
              .index = static_cast<std::uint32_t>(builder_.graph.nodes.size()),
              .kernel = TextOf(layer, "TacticName"),
              .sources = SourcesOf(TextOf(layer, "Metadata"))};
    if (node.name.empty()) {
      throw Error(
          fmt::format("the layer information is damaged: layer {} has no name", node.index));
    }
    if (node.op.empty()) node.op = type;
    for (const element each : ElementsOf(layer, "Inputs"))
      node.inputs.push_back(ReadTensor(each, true));
    for (const element each : ElementsOf(layer, "Outputs")) {
      node.outputs.push_back(ReadTensor(each, false));
      // In place of a concatenation, each of several layers writes its part of one tensor.
      std::vector<NodeIndex>& makers = makers_[builder_.graph.tensors.back().name];
      if (makers.size() < kMostMakers) makers.push_back(node.index);
    }
    ReadParameters(layer, node);
    AddWeights(layer, node);
    if (type == "gemm" || node.op == "MatrixMultiply") node.operands.form = Form::kMatrix;
    builder_.Add(std::move(node));
  }

  GraphBuilder builder_;
  std::unordered_map<std::string, std::vector<NodeIndex>> makers_;
};

}  // namespace
}  // namespace engine

// A file that was saved again with its keys sorted has the bindings first.
bool BeginsLikeLayerInformation(std::string_view head) {
  const std::size_t first = head.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && head[first] == '{' &&
         head.find("\"Layers\"") != std::string_view::npos;
}

Graph ReadLayerInformation(const NextChunk& next, const Limits& limits) {
  return engine::Reader(limits).Read(next);
}

}  // namespace inferlap::graph
