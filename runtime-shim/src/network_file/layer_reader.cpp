#include "network_file/layer_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "elements.hpp"
#include "image.hpp"
#include "inferlap/runtime/network_file.hpp"
#include "workloads/checks.hpp"

namespace inferlap::runtime {
namespace {

constexpr Fields::Range kInt32Range{std::numeric_limits<std::int32_t>::min(),
                                    std::numeric_limits<std::int32_t>::max()};
constexpr Fields::Range kDimensionRange{1, kInt32Range.highest};
constexpr Fields::Range kWindowRange{1, 65535};
constexpr Fields::Range kMarginRange{0, 65535};
constexpr Fields::Range kAxisRange{-std::int64_t{Shape::kMaxRank}, Shape::kMaxRank - 1};

// Spreads the type's range over [-bound, bound).
Quantization QuantizationFor(DataType type, float bound) {
  if (type == DataType::kUint8) return {bound / 128, 128};
  if (type == DataType::kInt16) return {bound / 32768, 0};
  return {};
}

// The padding with which a side of the output is the input's divided by the stride, rounded up.
std::pair<std::uint32_t, std::uint32_t> SamePadding(std::uint64_t side, std::uint64_t taps,
                                                    std::uint64_t stride, std::uint64_t dilation) {
  const std::uint64_t needed = (side - 1) / stride * stride + (taps - 1) * dilation + 1;
  const std::uint32_t total = workloads::CheckSize(std::max(needed, side) - side);
  return {total / 2, total - total / 2};
}

class LayerReader {
 public:
  LayerReader(Fields& fields, Operands inputs, FileContext& file)
      : fields_(fields), inputs_(inputs), file_(file) {}

  void Read(Input& op) { op.info = ReadInfo(); }

  void Read(Output& /*op*/) {}

  void Read(Constant& op) {
    const TensorInfo info = ReadInfo();
    std::optional<Tensor> written = ReadValues(info);
    if (!written) {
      op.value = Seeded(info, 1);
      return;
    }
    file_.memory.Add(info);
    op.value = std::move(*written);
    if (op.value.Info().layout != info.layout) op.value = InOtherLayout(op.value, info);
  }

  void Read(Activation& op) {
    using Function = Activation::Function;
    constexpr std::array<std::string_view, 12> kFunctions{
        "sigmoid",    "tanh", "linear", "relu",   "bounded_relu", "soft_relu",
        "leaky_relu", "abs",  "sqrt",   "square", "elu",          "hard_swish"};
    op.function = static_cast<Function>(
        fields_.Choice("function", kFunctions).value_or(static_cast<std::size_t>(Function::kRelu)));
    // The defaults give each function its usual form.
    if (op.function == Function::kBoundedRelu) op.a = 6;
    if (op.function == Function::kLeakyRelu) op.a = 0.01F;
    if (op.function == Function::kTanh) op.b = 1;
    op.a = fields_.Number("a").value_or(op.a);
    op.b = fields_.Number("b").value_or(op.b);
  }

  void Read(Addition& /*op*/) {}

  void Read(BatchToSpaceNd& op) {
    op.block_shape = ReadSize("block_shape");
    op.crops = ReadMargins("crops");
  }

  void Read(Convolution2d& op) {
    const std::uint32_t channels = InputImage().channels;
    const auto filters = static_cast<std::uint32_t>(
        Required(fields_.Integer("filters", kDimensionRange), "filters"));
    op.filter = ReadFilter(filters, channels, filters);
  }

  void Read(DepthwiseConvolution2d& op) {
    const std::uint64_t multiplier = fields_.Integer("multiplier", kWindowRange).value_or(1);
    const std::uint32_t outputs = workloads::CheckSize(InputImage().channels * multiplier);
    op.filter = ReadFilter(1, outputs, outputs);
  }

  void Read(FullyConnected& op) {
    const Shape& input = workloads::RealInput(inputs_).shape;
    const auto units =
        static_cast<std::uint32_t>(Required(fields_.Integer("units", kDimensionRange), "units"));
    op.weights = Weights({units, workloads::CheckSize(input.Elements() / input[0])},
                         Layout::kUnknown, units);
    op.bias = ReadBias(op.weights, units);
  }

  void Read(Mean& op) {
    const Shape& input = workloads::RealInput(inputs_).shape;
    for (const std::int64_t axis :
         fields_.Integers("axes", kAxisRange).value_or(std::vector<std::int64_t>{})) {
      op.axes.push_back(Axis(axis));
    }
    op.keep_dims = fields_.Flag("keep_dims").value_or(false);
    if (op.keep_dims || op.axes.empty() || !IsRearranged(input)) return;
    const auto kept = [&](std::size_t image_axis) {
      const auto axis = static_cast<std::int32_t>(ImageAxes(file_.layout)[image_axis]);
      return std::find(op.axes.begin(), op.axes.end(), axis) == op.axes.end();
    };
    if (kept(3) && (kept(1) || kept(2))) {
      Refuse("the dimensions left would change places in {}; set \"keep_dims\"", file_.layout);
    }
  }

  void Read(Normalization& op) {
    constexpr std::array<std::string_view, 2> kChannels{"across", "within"};
    op.channels =
        static_cast<Normalization::Channels>(fields_.Choice("channels", kChannels).value_or(0));
    op.size = static_cast<std::uint32_t>(fields_.Integer("size", kWindowRange).value_or(op.size));
    op.alpha = fields_.Number("alpha").value_or(op.alpha);
    op.beta = fields_.Number("beta").value_or(op.beta);
    op.k = fields_.Number("k").value_or(op.k);
  }

  void Read(Pooling2d& op) {
    constexpr std::array<std::string_view, 3> kMethods{"max", "average", "l2"};
    op.method = static_cast<Pooling2d::Method>(fields_.Choice("method", kMethods).value_or(0));
    op.window = Required(ReadSize("window"), "window");
    op.stride = ReadSize("stride").value_or(op.window);
    op.padding = ReadPadding(op.window, op.stride, {});
    op.count_padding = fields_.Flag("count_padding").value_or(false);
    op.round_up = fields_.Flag("round_up").value_or(false);
  }

  void Read(Softmax& op) {
    op.beta = fields_.Number("beta").value_or(op.beta);
    op.axis = Axis(fields_.Integer("axis", kAxisRange).value_or(op.axis));
  }

  // A layer without inputs has put all this into its operator.
  DeclaredOutput ReadDeclaredOutput() {
    if (inputs_.empty()) return {};
    return {.quantization = ReadQuantization(inputs_[0].info.type), .shape = ReadShape()};
  }

 private:
  // Whether the file's account of such a tensor is in another layout than the one that runs.
  [[nodiscard]] bool IsRearranged(const Shape& shape) const {
    const bool from_image = inputs_.empty() || inputs_[0].info.layout != Layout::kUnknown;
    return shape.Rank() == 4 && from_image && file_.layout != file_.written_layout;
  }

  [[nodiscard]] Image InputImage() const {
    return workloads::CheckImage(workloads::RealInput(inputs_));
  }

  [[nodiscard]] std::int32_t Axis(std::int64_t written) const {
    const Shape& shape = workloads::RealInput(inputs_).shape;
    std::size_t axis = workloads::CheckAxis(static_cast<std::int32_t>(written), shape);
    if (IsRearranged(shape)) {
      const auto from = ImageAxes(file_.written_layout);
      axis = ImageAxes(file_.layout)[std::find(from.begin(), from.end(), axis) - from.begin()];
    }
    return static_cast<std::int32_t>(axis);
  }

  std::optional<Shape> ReadShape() {
    const auto sizes = fields_.Integers("shape", kDimensionRange);
    if (!sizes) return std::nullopt;
    Shape shape;
    for (const std::int64_t size : *sizes) shape.Append(static_cast<std::uint32_t>(size));
    if (!IsRearranged(shape)) return shape;
    return ShapeOf(ImageOf({.shape = shape, .layout = file_.written_layout}), file_.layout);
  }

  std::optional<Quantization> ReadQuantization(DataType type) {
    std::optional<Fields> fields = fields_.Object("quantization");
    if (!fields) return std::nullopt;
    const Quantization quantization{
        Required(fields->Number("scale"), "scale"),
        static_cast<std::int32_t>(fields->Integer("offset", {0, 255}).value_or(0))};
    fields->RefuseOtherKeys();
    if (type == file_.type && type != file_.written_type) return std::nullopt;
    if (type != DataType::kUint8 && type != DataType::kInt16) {
      Refuse("\"quantization\" is for uint8 and int16, but the type is {}", type);
    }
    return quantization;
  }

  TensorInfo ReadInfo() {
    // Later layers inherit it, so it leaves room for values to grow.
    constexpr float kActivationBound = 8;
    TensorInfo info{Required(ReadShape(), "shape"), file_.type};
    if (const auto type = fields_.Text("type")) info.type = ParseDataType(*type);
    if (info.shape.Rank() == 4) info.layout = file_.layout;
    info.quantization =
        ReadQuantization(info.type).value_or(QuantizationFor(info.type, kActivationBound));
    workloads::CheckTensor(info, "the tensor");
    return info;
  }

  // In the layout in which they are written.
  std::optional<Tensor> ReadValues(TensorInfo info) {
    if (IsRearranged(info.shape)) {
      info.shape = ShapeOf(ImageOf(info), file_.written_layout);
      info.layout = file_.written_layout;
    }
    if (info.type != DataType::kInt32) {
      const auto values = fields_.Numbers("values");
      return values ? std::optional(Tensor(info, *values)) : std::nullopt;
    }
    const auto values = fields_.Integers("values", kInt32Range);
    if (!values) return std::nullopt;
    if (info.shape.Rank() == 4) Refuse("int32 \"values\" cannot be an image");
    return Tensor::OfInt32(info.shape, std::vector<std::int32_t>(values->begin(), values->end()));
  }

  static Tensor InOtherLayout(const Tensor& image, const TensorInfo& info) {
    Tensor rearranged(info);
    {
      const ElementReader in(image, Order::kChannelsLast);
      ElementWriter out(rearranged.MutableView(), Order::kChannelsLast);
      std::copy(in.All().begin(), in.All().end(), out.All().begin());
    }
    return rearranged;
  }

  // `count` numbers, or one that stands for them all.
  std::optional<std::vector<std::uint32_t>> ReadEach(std::string_view key, Fields::Range range,
                                                     std::size_t count, std::string_view form) {
    auto numbers = fields_.Integers(key, range);
    if (!numbers) return std::nullopt;
    if (numbers->size() == 1) {
      return std::vector<std::uint32_t>(count, static_cast<std::uint32_t>(numbers->front()));
    }
    if (numbers->size() != count) {
      Refuse("expected one number or {} for \"{}\", but got {} numbers", form, key,
             numbers->size());
    }
    return std::vector<std::uint32_t>(numbers->begin(), numbers->end());
  }

  std::optional<Size2d> ReadSize(std::string_view key) {
    const auto sizes = ReadEach(key, kWindowRange, 2, "[height, width]");
    return sizes ? std::optional(Size2d{(*sizes)[0], (*sizes)[1]}) : std::nullopt;
  }

  Margins ReadMargins(std::string_view key) {
    const auto sizes = ReadEach(key, kMarginRange, 4, "[top, bottom, left, right]");
    return sizes ? Margins{(*sizes)[0], (*sizes)[1], (*sizes)[2], (*sizes)[3]} : Margins{};
  }

  Margins ReadPadding(Size2d size, Size2d stride, Size2d dilation) {
    constexpr std::array<std::string_view, 2> kKinds{"valid", "same"};
    if (!fields_.IsText("padding")) return ReadMargins("padding");
    if (fields_.Choice("padding", kKinds) == 0U) return {};
    const Image image = InputImage();
    const auto [top, bottom] =
        SamePadding(image.height, size.height, stride.height, dilation.height);
    const auto [left, right] = SamePadding(image.width, size.width, stride.width, dilation.width);
    return {top, bottom, left, right};
  }

  // `batches` and `channels` are those of the weights.
  Filter ReadFilter(std::uint32_t batches, std::uint32_t channels, std::uint32_t outputs) {
    const Size2d kernel = Required(ReadSize("kernel"), "kernel");
    Filter filter;
    filter.stride = ReadSize("stride").value_or(Size2d{});
    filter.dilation = ReadSize("dilation").value_or(Size2d{});
    filter.padding = ReadPadding(kernel, filter.stride, filter.dilation);
    filter.weights =
        Weights(ShapeOf({batches, kernel.height, kernel.width, channels}, file_.layout),
                file_.layout, outputs);
    filter.bias = ReadBias(filter.weights, outputs);
    return filter;
  }

  // Scaled as in He's initialisation, so that values neither vanish nor explode in a deep network.
  Tensor Weights(const Shape& shape, Layout layout, std::uint32_t outputs) {
    const std::uint64_t inputs_per_output = shape.Elements() / outputs;
    const float bound = std::sqrt(6 / static_cast<float>(inputs_per_output));
    const DataType type = inputs_[0].info.type;
    return Seeded({shape, type, layout, QuantizationFor(type, bound)}, bound);
  }

  std::optional<Tensor> ReadBias(const Tensor& weights, std::uint32_t outputs) {
    if (!fields_.Flag("bias").value_or(true)) return std::nullopt;
    TensorInfo info{{outputs}};
    if (weights.Info().type != DataType::kFloat32) {
      info.type = DataType::kInt32;
      info.quantization.scale =
          inputs_[0].info.quantization.scale * weights.Info().quantization.scale;
    }
    return Seeded(info, 0.1F);
  }

  Tensor Seeded(const TensorInfo& info, float bound) {
    constexpr std::uint64_t kFarApart = 0x9e3779b97f4a7c15;
    file_.memory.Add(info);
    return RandomTensor(info, file_.seed += kFarApart, bound);
  }

  Fields& fields_;
  Operands inputs_;
  FileContext& file_;
};

// One row for each alternative of the Operator variant.
template <typename Variant>
struct OperatorTable;

template <typename... Operators>
struct OperatorTable<std::variant<Operators...>> {
  static constexpr std::array kNames{Operators::kName...};
  static constexpr std::array<void (*)(LayerReader&, Operator&), kNames.size()> kReaders{
      [](LayerReader& reader, Operator& op) { reader.Read(op.emplace<Operators>()); }...};
};

}  // namespace

std::span<const std::string_view> OperatorNames() { return OperatorTable<Operator>::kNames; }

void ReadLayer(std::size_t kind, Fields& fields, Operands inputs, FileContext& file, Layer& layer) {
  LayerReader reader(fields, inputs, file);
  OperatorTable<Operator>::kReaders.at(kind)(reader, layer.op);
  layer.output = reader.ReadDeclaredOutput();
}

}  // namespace inferlap::runtime
