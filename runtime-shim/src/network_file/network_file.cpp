#include "inferlap/runtime/network_file.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "network_file/fields.hpp"
#include "network_file/layer_reader.hpp"
#include "planning.hpp"

namespace inferlap::runtime {
namespace {

FileContext ReadHeading(Fields& file, const NetworkOptions& options) {
  constexpr std::array<std::string_view, 1> kSchemas{"inferlap.network/1"};
  file.Choice("schema", kSchemas);
  // For editors and for people.
  file.Text("$schema");
  file.Text("description");
  const Layout layout = ParseLayout(file.Text("layout").value_or("NHWC"));
  const DataType type = ParseDataType(file.Text("type").value_or("float32"));
  return {.written_layout = layout,
          .layout = options.layout.value_or(layout),
          .written_type = type,
          .type = options.type.value_or(type),
          .seed = options.seed,
          .memory = TensorMemory(options.max_tensor_bytes)};
}

// Names come first, then connections, and only then operators, in the order in which they run:
// the shape of a layer's weights follows from its input's.
class GraphReader {
 public:
  GraphReader(std::vector<Fields> layers, const FileContext& file)
      : fields_(std::move(layers)), file_(file), planned_(fields_.size()) {
    // Planned outputs point into the layers' constants, so these must not move.
    graph_.layers.resize(fields_.size());
  }

  Graph Read() && {
    for (std::size_t i = 0; i < fields_.size(); ++i) AtLayer(i, &GraphReader::ReadNameAndKind);
    for (std::size_t i = 0; i < fields_.size(); ++i) AtLayer(i, &GraphReader::ReadInputs);
    for (const std::size_t i : TopologicalOrder(graph_)) AtLayer(i, &GraphReader::ReadOperator);
    const auto is_output = [](const Layer& layer) {
      return std::holds_alternative<Output>(layer.op);
    };
    if (std::none_of(graph_.layers.begin(), graph_.layers.end(), is_output)) {
      Refuse("the network has no Output layer");
    }
    return std::move(graph_);
  }

 private:
  // An error gains as much of the layer's identity as has been read.
  void AtLayer(std::size_t i, void (GraphReader::*read)(std::size_t)) {
    try {
      (this->*read)(i);
    } catch (const Error&) {
      const std::string& name = graph_.layers[i].name;
      if (i < kinds_.size()) RethrowAt(PlaceOf(name, OperatorNames()[kinds_[i]]));
      RethrowAt(name.empty() ? fmt::format("layer {}", i + 1) : fmt::format("layer \"{}\"", name));
    }
  }

  void ReadNameAndKind(std::size_t i) {
    std::string name = Required(fields_[i].Text("name"), "name");
    if (name.empty() || name.size() > writer::kMaxTextBytes ||
        name.find('\0') != std::string::npos) {
      Refuse("expected a name of 1 to {} bytes, with no NUL", writer::kMaxTextBytes);
    }
    const auto [taken, is_new] = positions_.emplace(name, i);
    if (!is_new) Refuse("the name \"{}\" is taken by layer {}", name, taken->second + 1);
    graph_.layers[i].name = std::move(name);
    kinds_.push_back(Required(fields_[i].Choice("operator", OperatorNames()), "operator"));
  }

  void ReadInputs(std::size_t i) {
    std::vector<std::size_t>& inputs = graph_.layers[i].inputs;
    const auto names = fields_[i].Texts("inputs");
    if (!names) {
      const std::string_view op = OperatorNames()[kinds_[i]];
      if (i > 0 && op != Input::kName && op != Constant::kName) inputs.push_back(i - 1);
      return;
    }
    for (const std::string& name : *names) {
      const auto found = positions_.find(name);
      if (found == positions_.end()) Refuse("its input \"{}\" is not a layer's name", name);
      inputs.push_back(found->second);
    }
  }

  void ReadOperator(std::size_t i) {
    Layer& layer = graph_.layers[i];
    std::vector<ConstTensorView> operands;
    operands.reserve(layer.inputs.size());
    for (const std::size_t input : layer.inputs) operands.push_back(planned_[input]);
    ReadLayer(kinds_[i], fields_[i], operands, file_, layer);
    fields_[i].RefuseOtherKeys();
    planned_[i] = PlanOutput(layer, operands);
    file_.memory.Add(planned_[i].info);
  }

  std::vector<Fields> fields_;
  FileContext file_;
  std::vector<ConstTensorView> planned_;
  std::vector<std::size_t> kinds_;
  std::map<std::string, std::size_t> positions_;
  Graph graph_;
};

}  // namespace

Graph ParseNetwork(std::string_view text, std::string_view name, const NetworkOptions& options) {
  try {
    if (text.size() > kMaxNetworkFileBytes) {
      Refuse("a network file has at most {} bytes", kMaxNetworkFileBytes);
    }
    Fields file = Fields::Parse(text);
    const FileContext context = ReadHeading(file, options);
    std::vector<Fields> layers = Required(file.Objects("layers"), "layers");
    file.RefuseOtherKeys();
    return GraphReader(std::move(layers), context).Read();
  } catch (const Error&) {
    RethrowAt(name);
  }
}

Layout ParseLayout(std::string_view name) {
  constexpr std::array<std::string_view, 2> kNames{"NHWC", "NCHW"};
  return FindChoice(name, kNames, "layout") == 0 ? Layout::kNhwc : Layout::kNchw;
}

DataType ParseDataType(std::string_view name) {
  constexpr std::array<std::string_view, 4> kNames{"float32", "uint8", "int16", "int32"};
  return static_cast<DataType>(FindChoice(name, kNames, "type"));
}

}  // namespace inferlap::runtime
