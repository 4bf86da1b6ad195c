// Reads an ONNX model in one pass, and passes over its weights. Field numbers are onnx.proto's.
#include <fmt/format.h>
#include <protozero/pbf_reader.hpp>

#include <array>
#include <bit>
#include <cstring>
#include <unordered_map>
#include <utility>

#include "graph/onnx/field_stream.hpp"
#include "graph/readers.hpp"

namespace inferlap::graph {
namespace onnx {
namespace {

using Type = protozero::pbf_wire_type;
using protozero::tag_and_type;

constexpr std::size_t kMostValues = 16;
constexpr std::size_t kMostAttributes = 64;
constexpr std::size_t kMostAttributeBytes = 256;
// Each level takes a few frames of the stack.
constexpr std::size_t kMostNestedGraphs = 32;

std::string TypeName(std::uint64_t code) {
  static constexpr auto kNames = std::to_array<std::string_view>({
      "",
      "float",
      "uint8",
      "int8",
      "uint16",
      "int16",
      "int32",
      "int64",
      "string",
      "bool",
      "float16",
      "double",
      "uint32",
      "uint64",
      "complex64",
      "complex128",
      "bfloat16",
      "float8e4m3fn",
      "float8e4m3fnuz",
      "float8e5m2",
      "float8e5m2fnuz",
      "uint4",
      "int4",
      "float4e2m1",
      "float8e8m0",
  });
  return std::string(code < kNames.size() ? kNames.at(code) : "");
}

template <typename Number>
std::vector<double> RawValues(std::string_view bytes) {
  std::vector<double> values;
  for (; bytes.size() >= sizeof(Number); bytes.remove_prefix(sizeof(Number))) {
    Number number{};
    std::memcpy(&number, bytes.data(), sizeof number);
    values.push_back(static_cast<double>(number));
  }
  return values;
}

// The message in the field `number`, or an empty one.
protozero::pbf_reader Inside(protozero::pbf_reader message, std::uint32_t number) {
  return message.next(number, Type::length_delimited) ? message.get_message()
                                                      : protozero::pbf_reader();
}

// PyTorch lists the modules around a node by their whole names, between the root and the node:
// "['', 'blocks', 'blocks.0', 'blocks.0.query', 'linear']" is "blocks/blocks.0/query".
std::string ModuleOfScopes(std::string_view list) {
  std::vector<std::string_view> scopes;
  for (std::size_t open = 0; (open = list.find('\'')) != std::string_view::npos;) {
    const std::size_t close = list.find('\'', open + 1);
    if (close == std::string_view::npos) break;
    scopes.push_back(list.substr(open + 1, close - open - 1));
    list.remove_prefix(close + 1);
  }
  std::string module;
  std::string_view outer;
  std::string_view level;
  for (std::size_t i = 0; i + 1 < scopes.size(); outer = scopes[i++]) {
    const std::string_view scope = scopes[i];
    const bool is_inside =
        scope.size() > outer.size() + 1 && scope.starts_with(outer) && scope[outer.size()] == '.';
    const bool is_numbered = is_inside && std::isdigit(scope[outer.size() + 1] & 0x7F) != 0;
    // A number alone says little, so it keeps the name of its list.
    level = !is_inside ? scope
                       : scope.substr(is_numbered ? outer.size() - level.size() : outer.size() + 1);
    if (!level.empty()) module.append(module.empty() ? "" : "/").append(level);
  }
  return module;
}

// A graph as the file has it. Its nodes come before its constants, and an inner graph may use the
// tensors of an outer one, so names are resolved only when all is read.
struct RawGraph;
struct RawNode {
  Node node;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::optional<Tensor> value;  // Of a Constant.
  std::vector<RawGraph> graphs;
};
struct RawGraph {
  std::vector<RawNode> nodes;
  std::vector<Tensor> constants;
  std::vector<Tensor> described;
  std::vector<std::string> outputs;
};

class Reader {
 public:
  Reader(const NextChunk& next, const Limits& limits)
      : stream_(next), limits_(limits), builder_(Format::kOnnx, limits) {}

  Graph Read() && {
    constexpr std::uint32_t kGraph = 7;
    std::optional<RawGraph> main;
    try {
      stream_.ForEachField(FieldStream::kEndOfFile, [&](const Field& field) {
        if (field.number == kGraph && field.HasLength()) main = ReadGraphProto(field, 0);
      });
    } catch (const protozero::exception&) {
      stream_.Fail("the field before is malformed");
    }
    if (!main) throw Error("the ONNX model has no graph");
    builder_.graph.outputs = Resolve(*main, kAbsent);
    return std::move(builder_.graph);
  }

 private:
  std::string Text(const Field& field) {
    if (!field.HasLength()) stream_.Fail("a number stands where text should");
    if (field.value > limits_.label_bytes) {
      throw LimitError(
          fmt::format("a name is longer than the limit of {} bytes", limits_.label_bytes));
    }
    builder_.Charge(field.value + 2 * sizeof(std::string));
    return stream_.Content(field);
  }

  // A list of integers comes packed, or as one field for each. Only `most` + 1 numbers are kept,
  // which shows that a list was too long.
  void AppendNumbers(const Field& field, std::size_t most, std::vector<std::int64_t>& numbers) {
    if (!field.HasLength()) {
      if (numbers.size() <= most) numbers.push_back(static_cast<std::int64_t>(field.value));
    } else if (field.value > most * protozero::max_varint_length) {
      numbers.resize(most + 1);
    } else {
      const std::string packed = stream_.Content(field);
      const char* const end = packed.data() + packed.size();
      for (const char* at = packed.data(); at != end && numbers.size() <= most;) {
        numbers.push_back(static_cast<std::int64_t>(protozero::decode_varint(&at, end)));
      }
    }
  }

  Tensor ReadTensorProto(const Field& whole) {
    enum : std::uint8_t { kDims = 1, kDataType = 2, kFloats = 4, kInt64s = 7, kName = 8, kRaw = 9 };
    Tensor tensor{.shape = Shape(), .is_constant = true};
    std::vector<std::int64_t> integers;
    std::string raw;
    stream_.ForEachField(whole.end, [&](const Field& field) {
      if (field.number == kDims) AppendNumbers(field, kMostDimensions, *tensor.shape);
      if (field.number == kDataType) tensor.data_type = TypeName(field.value);
      if (field.number == kName) tensor.name = Text(field);
      if (field.number == kInt64s) AppendNumbers(field, kMostValues, integers);
      if ((field.number == kRaw || field.number == kFloats) && field.HasLength() &&
          field.value <= kMostValues * sizeof(std::int64_t)) {
        raw = stream_.Content(field);
      }
    });
    if (tensor.shape->size() > kMostDimensions) stream_.Fail("a tensor has too many dimensions");
    if (tensor.data_type == "float") tensor.values = RawValues<float>(raw);
    if (tensor.data_type == "int64") tensor.values = RawValues<std::int64_t>(raw);
    if (!integers.empty() && integers.size() <= kMostValues) {
      tensor.values.assign(integers.begin(), integers.end());
    }
    builder_.Charge(2 * sizeof(Tensor) + 8 * (tensor.values.size() + tensor.shape->size()));
    return tensor;
  }

  Tensor ReadValueInfo(const Field& whole) {
    constexpr std::uint32_t kName = 1;
    constexpr std::uint32_t kType = 2;
    Tensor tensor;
    stream_.ForEachField(whole.end, [&](const Field& field) {
      if (field.number == kName) tensor.name = Text(field);
      if (field.number == kType) ReadType(Text(field), tensor);
    });
    builder_.Charge(2 * sizeof(Tensor));
    return tensor;
  }

  static void ReadType(const std::string& type, Tensor& tensor) {
    for (auto message = Inside(protozero::pbf_reader(type), 1); message.next();) {
      if (message.tag_and_type() == tag_and_type(1, Type::varint)) {
        tensor.data_type = TypeName(message.get_uint64());
      } else if (message.tag_and_type() == tag_and_type(2, Type::length_delimited)) {
        Shape shape;
        for (auto sizes = message.get_message(); sizes.next(1, Type::length_delimited);) {
          protozero::pbf_reader size = sizes.get_message();
          shape.push_back(size.next(1, Type::varint) ? size.get_int64() : -1);
        }
        if (shape.size() <= kMostDimensions) tensor.shape = std::move(shape);
      } else {
        message.skip();
      }
    }
  }

  void ReadAttribute(const Field& whole, RawNode& raw, std::size_t depth) {
    enum : std::uint8_t { kName = 1, kFloat, kInteger, kText, kTensor, kGraph, kIntegers = 8 };
    Attribute attribute;
    stream_.ForEachField(whole.end, [&](const Field& field) {
      if (field.number == kName) attribute.name = Text(field);
      if (field.number == kFloat) {
        attribute.text =
            fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(field.value)));
      }
      if (field.number == kInteger || field.number == kIntegers) {
        AppendNumbers(field, kMostDimensions, attribute.numbers);
      }
      if (!field.HasLength()) return;
      if (field.number == kText && field.value <= kMostAttributeBytes) attribute.text = Text(field);
      if (field.number == kTensor) raw.value = ReadTensorProto(field);
      if (field.number == kGraph) raw.graphs.push_back(ReadGraphProto(field, depth + 1));
    });
    if (!attribute.numbers.empty() && attribute.numbers.size() <= kMostDimensions) {
      attribute = NumbersAttribute(std::move(attribute.name), std::move(attribute.numbers));
    }
    if (attribute.text.empty() || raw.node.attributes.size() == kMostAttributes) return;
    builder_.Charge(2 * sizeof(Attribute) + attribute.text.size() + 8 * attribute.numbers.size());
    raw.node.attributes.push_back(std::move(attribute));
  }

  // A value may be a whole stack trace, so only the one that is wanted is kept.
  void ReadMetadata(const Field& whole, Node& node) {
    bool is_scopes = false;
    stream_.ForEachField(whole.end, [&](const Field& field) {
      if (field.number == 1) is_scopes = Text(field) == "pkg.torch.onnx.name_scopes";
      if (field.number == 2 && is_scopes) node.module = ModuleOfScopes(Text(field));
    });
  }

  RawNode ReadNodeProto(const Field& whole, std::size_t depth) {
    enum : std::uint8_t { kInput = 1, kOutput, kName, kOperator, kAttribute, kMetadata = 9 };
    if (++nodes_ > limits_.layers) {
      throw LimitError(fmt::format("it has more nodes than the limit of {}", limits_.layers));
    }
    builder_.Charge(2 * sizeof(RawNode));
    RawNode raw;
    stream_.ForEachField(whole.end, [&](const Field& field) {
      if (field.number == kInput) raw.inputs.push_back(Text(field));
      if (field.number == kOutput) raw.outputs.push_back(Text(field));
      if (field.number == kName) raw.node.name = Text(field);
      if (field.number == kOperator) raw.node.op = Text(field);
      if (field.number == kAttribute) ReadAttribute(field, raw, depth);
      if (field.number == kMetadata) ReadMetadata(field, raw.node);
    });
    if (raw.node.op.empty()) stream_.Fail("a node has no operator");
    raw.node.operands = OperandsOfOnnx(raw.node.op);
    return raw;
  }

  RawGraph ReadGraphProto(const Field& whole, std::size_t depth) {
    enum : std::uint8_t { kNode = 1, kConstant = 5, kInput = 11, kOutput, kInner };
    if (depth > kMostNestedGraphs) {
      throw LimitError(
          fmt::format("its graphs nest deeper than the limit of {}", kMostNestedGraphs));
    }
    builder_.Charge(2 * sizeof(RawGraph));
    RawGraph raw;
    stream_.ForEachField(whole.end, [&](const Field& field) {
      if (!field.HasLength()) return;
      if (field.number == kNode) raw.nodes.push_back(ReadNodeProto(field, depth));
      if (field.number == kConstant) raw.constants.push_back(ReadTensorProto(field));
      if (field.number < kInput || field.number > kInner) return;
      raw.described.push_back(ReadValueInfo(field));
      if (field.number == kOutput) raw.outputs.push_back(raw.described.back().name);
    });
    return raw;
  }

  TensorIndex Declare(const std::string& name) {
    if (name.empty()) return kAbsent;
    const auto [at, added] = scopes_.back().try_emplace(name);
    if (added) at->second = builder_.Add(Tensor{name});
    return at->second;
  }

  TensorIndex LookUp(const std::string& name) {
    for (std::size_t depth = scopes_.size(); depth-- > 0;) {
      if (const auto found = scopes_[depth].find(name); found != scopes_[depth].end())
        return found->second;
    }
    return Declare(name);
  }

  void Define(Tensor tensor) {
    const TensorIndex index = Declare(tensor.name);
    if (index != kAbsent) builder_.graph.tensors[index] = std::move(tensor);
  }

  // Returns its outputs. A Constant becomes a tensor and not a node, as it does in a runtime.
  std::vector<TensorIndex> Resolve(RawGraph& raw, NodeIndex parent) {
    const std::uint32_t subgraph = subgraphs_++;
    scopes_.emplace_back();
    for (Tensor& tensor : raw.described) {
      // An inner graph may describe a tensor of an outer one.
      const TensorIndex known = LookUp(tensor.name);
      if (known != kAbsent && scopes_.back().contains(tensor.name)) Define(std::move(tensor));
    }
    for (Tensor& tensor : raw.constants) Define(std::move(tensor));
    std::uint32_t index = 0;
    for (RawNode& each : raw.nodes) {
      if (each.node.op == "Constant" && !each.outputs.empty()) {
        Tensor tensor = each.value.value_or(Tensor{.is_constant = true});
        tensor.name = each.outputs.front();
        Define(std::move(tensor));
        continue;
      }
      Node& node = each.node;
      for (const std::string& name : each.inputs) node.inputs.push_back(LookUp(name));
      for (const std::string& name : each.outputs) node.outputs.push_back(Declare(name));
      node.subgraph = subgraph;
      node.index = index++;
      node.parent = parent;
      const NodeIndex added = builder_.Add(std::move(node));
      for (RawGraph& inner : each.graphs) Resolve(inner, added);
    }
    std::vector<TensorIndex> outputs;
    for (const std::string& name : raw.outputs) {
      if (!name.empty()) outputs.push_back(LookUp(name));
    }
    scopes_.pop_back();
    return outputs;
  }

  FieldStream stream_;
  Limits limits_;
  GraphBuilder builder_;
  std::vector<std::unordered_map<std::string, TensorIndex>> scopes_;
  std::uint32_t subgraphs_ = 0;
  std::size_t nodes_ = 0;
};

}  // namespace
}  // namespace onnx

// The format has no signature. It begins with a small version, and then a field that has a length.
bool BeginsLikeOnnx(std::string_view head) {
  constexpr std::string_view kNextKeys = "\x12\x1a\x22\x28\x32\x3a\x42";
  return head.size() > 2 && head[0] == '\x08' && head[1] > 0 && head[1] < 64 &&
         kNextKeys.find(head[2]) != std::string_view::npos;
}

Graph ReadOnnx(const NextChunk& next, const Limits& limits) {
  return onnx::Reader(next, limits).Read();
}

}  // namespace inferlap::graph
