// Reads a .tflite file, verifying each part just before it is used. Fields are numbered in the
// order of the format's schema.fbs.
#include <flatbuffers/flatbuffers.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "graph/readers.hpp"
#include "graph/tflite/operators.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap::graph {
namespace tflite {
namespace {

using flatbuffers::Table;

// Where an operator's options keep each parameter, or kNo.
struct OptionFields {
  std::string_view op;
  int padding, stride, dilation, window, activation;  // Pairs give the width, then the height.
};
constexpr int kNo = -1;
constexpr auto kOptionFields = std::to_array<OptionFields>({
    {"CONV_2D", 0, 1, 4, kNo, 3},
    {"DEPTHWISE_CONV_2D", 0, 1, 5, kNo, 4},
    {"TRANSPOSE_CONV", 0, 1, kNo, kNo, 3},
    {"AVERAGE_POOL_2D", 0, 1, kNo, 3, 5},
    {"MAX_POOL_2D", 0, 1, kNo, 3, 5},
    {"L2_POOL_2D", 0, 1, kNo, 3, 5},
    {"FULLY_CONNECTED", kNo, kNo, kNo, kNo, 0},
    {"CONCATENATION", kNo, kNo, kNo, kNo, 1},
    {"ADD", kNo, kNo, kNo, kNo, 0},
    {"SUB", kNo, kNo, kNo, kNo, 0},
    {"MUL", kNo, kNo, kNo, kNo, 0},
    {"DIV", kNo, kNo, kNo, kNo, 0},
});

// Many tables may point at one text or list, so a small file could ask for any amount of memory.
Limits InProportion(Limits limits, std::size_t file_bytes) {
  limits.memory_bytes = std::min<std::uint64_t>(limits.memory_bytes, (file_bytes + 16384) * 256);
  return limits;
}

class Reader {
 public:
  // A model of more than 2 GB keeps its weights after the FlatBuffer.
  Reader(Bytes file, const Limits& limits)
      : start_(reinterpret_cast<const std::uint8_t*>(file.data())),
        size_(file.size()),
        verifier_(start_, std::min<std::size_t>(size_, FLATBUFFERS_MAX_BUFFER_SIZE - 1), 64,
                  std::numeric_limits<flatbuffers::uoffset_t>::max()),
        builder_(Format::kTflite, InProportion(limits, size_)) {}

  Graph Read() && {
    enum : std::uint8_t { kOperatorCodes = 1, kSubgraphs = 2, kBuffers = 4 };
    const Table& model = Follow(start_);
    ForEachTable(model, kOperatorCodes, [&](const Table& code) { ReadOperatorCode(code); });
    ForEachTable(model, kBuffers, [&](const Table& buffer) { CheckBuffer(buffer); });
    ForEachTable(model, kSubgraphs, [&](const Table& subgraph) { ReadSubgraph(subgraph); });
    return std::move(builder_.graph);
  }

 private:
  static flatbuffers::voffset_t Slot(int field) {
    return flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(field));
  }

  void Require(bool holds, const void* place, std::string_view cause) const {
    if (holds) return;
    throw Error(fmt::format("the .tflite model is damaged or cut off at offset {}: {}",
                            static_cast<const std::uint8_t*>(place) - start_, cause));
  }

  // The table that the offset at `place` points to.
  const Table& Follow(const std::uint8_t* place) {
    const std::size_t offset = verifier_.VerifyOffset(place - start_);
    Require(offset != 0, place, "a table lies outside the file");
    Require(verifier_.VerifyTableStart(place + offset), place, "a table is malformed");
    verifier_.EndTable();
    builder_.Charge(sizeof(flatbuffers::uoffset_t));
    return *reinterpret_cast<const Table*>(place + offset);
  }

  template <typename Number>
  Number Scalar(const Table& table, int field, Number usual = 0) {
    Require(table.VerifyField<Number>(verifier_, Slot(field), sizeof(Number)), &table,
            "a number lies outside the file");
    return table.GetField<Number>(Slot(field), usual);
  }

  template <typename Element>
  const flatbuffers::Vector<Element>* List(const Table& table, int field) {
    Require(table.VerifyOffset(verifier_, Slot(field)), &table, "a list lies outside the file");
    const auto* list = table.GetPointer<const flatbuffers::Vector<Element>*>(Slot(field));
    Require(verifier_.VerifyVector(list), &table, "a list ends outside the file");
    return list;
  }

  std::string Text(const Table& table, int field) {
    const auto* text = List<char>(table, field);
    if (text == nullptr) return {};
    builder_.Charge(text->size());
    return {text->data(), text->size()};
  }

  std::vector<std::int64_t> Integers(const Table& table, int field) {
    const auto* list = List<std::int32_t>(table, field);
    if (list == nullptr) return {};
    builder_.Charge(list->size() * sizeof(std::int64_t));
    return {list->begin(), list->end()};
  }

  template <typename Visit>
  void ForEachTable(const Table& table, int field, Visit visit) {
    const auto* list = List<flatbuffers::uoffset_t>(table, field);
    for (std::size_t i = 0; list != nullptr && i < list->size(); ++i) {
      visit(Follow(list->Data() + i * sizeof(flatbuffers::uoffset_t)));
    }
  }

  // Codes above 127 did not fit the first field, so a second was added.
  void ReadOperatorCode(const Table& table) {
    enum : std::uint8_t { kOldCode, kCustomName, kCode = 3 };
    const std::string custom = Text(table, kCustomName);
    const std::int32_t code = std::max<std::int32_t>(Scalar<std::int8_t>(table, kOldCode),
                                                     Scalar<std::int32_t>(table, kCode));
    builder_.Charge(2 * sizeof(std::string));
    operators_.push_back(custom.empty() ? OperatorName(code) : custom);
  }

  // Looks only at where the weights end, so that a file that was cut within them is noticed.
  void CheckBuffer(const Table& table) {
    enum : std::uint8_t { kData, kOffset, kSize };
    List<std::uint8_t>(table, kData);
    const auto offset = Scalar<std::uint64_t>(table, kOffset);
    Require(
        offset <= 1 || (offset <= size_ && Scalar<std::uint64_t>(table, kSize) <= size_ - offset),
        &table, "weights lie outside the file");
  }

  void ReadTensor(const Table& table) {
    enum : std::uint8_t { kShape, kType, kName = 3 };
    Tensor tensor{.name = Text(table, kName),
                  .shape = Integers(table, kShape),
                  .data_type = TypeName(Scalar<std::uint8_t>(table, kType)),
                  .is_constant = true};
    Require(tensor.shape->size() <= kMostDimensions, &table, "a tensor has too many dimensions");
    builder_.Add(std::move(tensor));
  }

  std::vector<TensorIndex> Tensors(const Table& table, int field) {
    std::vector<TensorIndex> tensors;
    const std::size_t count = builder_.graph.tensors.size() - first_tensor_;
    for (const std::int64_t number : Integers(table, field)) {
      Require(number >= -1 && number < static_cast<std::int64_t>(count), &table,
              "a tensor is used that does not exist");
      tensors.push_back(number < 0 ? kAbsent : static_cast<TensorIndex>(first_tensor_ + number));
    }
    return tensors;
  }

  void MarkAsVariable(const std::vector<TensorIndex>& tensors) {
    for (const TensorIndex tensor : tensors) {
      if (tensor != kAbsent) builder_.graph.tensors[tensor].is_constant = false;
    }
  }

  void ReadOptions(const Table& options, const OptionFields& fields, Node& node) {
    const auto add_pair = [&](const char* name, int field) {
      if (field == kNo) return;
      node.attributes.push_back(NumbersAttribute(name, {Scalar<std::int32_t>(options, field + 1, 1),
                                                        Scalar<std::int32_t>(options, field, 1)}));
    };
    add_pair("window", fields.window);
    add_pair("strides", fields.stride);
    add_pair("dilations", fields.dilation);
    if (fields.padding != kNo) {
      node.attributes.push_back(
          {"padding", Scalar<std::uint8_t>(options, fields.padding) == 0 ? "SAME" : "VALID"});
    }
    constexpr std::array kActivations{"", "RELU", "RELU_N1_TO_1", "RELU6", "TANH", "SIGN_BIT"};
    const auto activation = Scalar<std::uint8_t>(options, fields.activation);
    if (activation > 0 && activation < kActivations.size()) {
      node.attributes.push_back({"activation", kActivations.at(activation)});
    }
    builder_.Charge(node.attributes.size() * 2 * sizeof(Attribute));
  }

  // An operator has no name, so it goes by that of its first output.
  void ReadOperator(const Table& table, std::uint32_t index) {
    enum : std::uint8_t { kCode, kInputs, kOutputs, kOptions = 4 };
    const auto code = Scalar<std::uint32_t>(table, kCode);
    Require(code < operators_.size(), &table, "an operator is used that does not exist");
    Node node{.op = operators_[code],
              .inputs = Tensors(table, kInputs),
              .outputs = Tensors(table, kOutputs),
              .operands = OperandsOf(operators_[code]),
              .subgraph = subgraph_,
              .index = index};
    if (!node.outputs.empty() && node.outputs.front() != kAbsent) {
      node.name = builder_.graph.tensors[node.outputs.front()].name;
    }
    builder_.Charge(node.op.size() + node.name.size());
    MarkAsVariable(node.outputs);
    const std::uint8_t* const options = table.GetAddressOf(Slot(kOptions));
    for (const OptionFields& fields : kOptionFields) {
      if (fields.op == node.op && options != nullptr) ReadOptions(Follow(options), fields, node);
    }
    builder_.Add(std::move(node));
  }

  void ReadSubgraph(const Table& table) {
    enum : std::uint8_t { kTensors, kInputs, kOutputs, kOperators };
    first_tensor_ = builder_.graph.tensors.size();
    ForEachTable(table, kTensors, [&](const Table& tensor) { ReadTensor(tensor); });
    MarkAsVariable(Tensors(table, kInputs));
    for (const TensorIndex output : Tensors(table, kOutputs)) {
      if (output != kAbsent) builder_.graph.outputs.push_back(output);
    }
    std::uint32_t index = 0;
    ForEachTable(table, kOperators, [&](const Table& op) { ReadOperator(op, index++); });
    ++subgraph_;
  }

  const std::uint8_t* start_;
  std::size_t size_;
  flatbuffers::Verifier verifier_;
  GraphBuilder builder_;
  std::vector<std::string> operators_;
  std::uint32_t subgraph_ = 0;
  std::size_t first_tensor_ = 0;
};

}  // namespace
}  // namespace tflite

bool BeginsLikeTflite(std::string_view head) {
  return head.size() >= 8 && head.substr(4, 4) == "TFL3";
}

Graph ReadTflite(Bytes file, const Limits& limits) { return tflite::Reader(file, limits).Read(); }

}  // namespace inferlap::graph
