// Sorts a trace's events into slices on the host, work on a device, and levels of memory.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "import/chrome/trace_importer.hpp"
#include "import/name_parts.hpp"
#include "import/pytorch/pytorch.hpp"
#include "import/pytorch/trace.hpp"
#include "support/among.hpp"
#include "support/sorting.hpp"

namespace inferlap::pytorch {
namespace {

enum Argument : std::uint8_t {
  kShapes,
  kTypes,
  kValues,
  kOldShapes,
  kCorrelation,
  kAllocated,
  kDeviceType,
  kDeviceId
};
constexpr std::array<std::string_view, 8> kArgumentKeys = {
    "Input Dims",  "Input type",      "Concrete Inputs", "Input dims",
    "correlation", "Total Allocated", "Device Type",     "Device Id"};

constexpr std::string_view kModulePrefix = "nn.Module: ";

class PyTorchImporter final : public chrome::TraceImporter {
 public:
  PyTorchImporter(const Input& input, const LoadOptions& options)
      : TraceImporter(kRuntime, kArgumentKeys, input, options), chosen_(options.inference) {}

  Model Finish() override {
    chrome::SortSlices(trace_.slices);
    // Modules are written after all operators, so a cut leaves them around only some.
    trace_.ignores_modules = builder_.IsCutOff();
    const Operators operators = FindOperators(trace_);
    trace_.slices.clear();
    if (operators.outermost.empty()) {
      Refuse(
          "is a PyTorch trace with no operator in it. Run the model inside the profiler's `with` "
          "block, with ProfilerActivity.CPU among its activities.");
    }
    BuildNetwork(trace_, operators, FindInferences(trace_, operators, chosen_), builder_);
    for (auto& [name, levels] : memory_) AddCounter(name, levels);
    return std::move(builder_).Finish();
  }

 private:
  using Level = std::pair<Nanos, std::uint64_t>;

  // Releases before 1.10 wrote the categories that begin with a capital.
  std::optional<SliceKind> KindOf(const chrome::Event& event) const {
    const std::string_view category = event.category;
    if (category.ends_with("_runtime") || category.ends_with("_driver") || category == "Runtime") {
      return SliceKind::kCall;
    }
    const bool is_operator = category == "cpu_op" || category == "Operator";
    const bool is_label = category == "user_annotation";
    const bool is_module = event.name.starts_with(kModulePrefix);
    if (!is_operator && !is_label && category != "python_function") return {};
    if (chrome::MatchesInferenceName(event.name, chosen_) ||
        (is_module && event.name.substr(kModulePrefix.size()) == chosen_)) {
      return SliceKind::kChosen;
    }
    if (event.name.starts_with("ProfilerStep#")) return SliceKind::kStep;
    // TorchScript records a whole model as one operator.
    if (is_label || event.name == "forward" ||
        (category == "Operator" && !Mentions(event.name, "::") &&
         !Mentions(event.name, "Backward"))) {
      return SliceKind::kLabel;
    }
    if (is_operator) return SliceKind::kOperator;
    return is_module ? std::optional(SliceKind::kModule) : std::nullopt;
  }

  void Take(const chrome::Event& event) override {
    if (event.name == "[memory]") return TakeMemory(event);
    if (event.phase != "X") return;
    if (const std::optional<SliceKind> kind = KindOf(event)) {
      if (HasSpan(event)) TakeSlice(event, *kind);
    } else if (Among(event.category,
                     {"kernel", "gpu_memcpy", "gpu_memset", "Kernel", "Memcpy", "Memset"}) &&
               HasSpan(event)) {
      builder_.Charge(sizeof(DeviceWork));
      trace_.uses_device = true;
      text_.assign("GPU ").append(event.pid);
      text_.append(event.tid.starts_with("stream") ? ", " : ", stream ").append(event.tid);
      trace_.device_work.push_back(
          {{event.start, event.duration}, Intern(event.name), Intern(text_), CorrelationOf(event)});
    }
  }

  static std::uint32_t CorrelationOf(const chrome::Event& event) {
    return static_cast<std::uint32_t>(
        WholeNumber<std::uint64_t>(event.arguments[kCorrelation]).value_or(0));
  }

  void TakeSlice(const chrome::Event& event, SliceKind kind) {
    std::uint32_t detail = 0;
    if (kind == SliceKind::kCall) {
      detail = CorrelationOf(event);
      trace_.uses_device = trace_.uses_device || Mentions(event.name, "Launch");
    }
    if (kind == SliceKind::kOperator) {
      text_.assign(event.arguments[kOldShapes]);
      for (const Argument part : {kShapes, kTypes, kValues})
        (text_ += event.arguments[part]) += '\0';
      detail = Intern(text_).index;
    }
    text_.assign(1, static_cast<char>(kind));
    if (kind != SliceKind::kStep) {
      text_ += event.name.substr(kind == SliceKind::kModule ? kModulePrefix.size() : 0);
    }
    trace_.slices.push_back(SliceOf(event, Intern(text_).index, detail));
  }

  void TakeMemory(const chrome::Event& event) {
    const auto bytes = WholeNumber<std::uint64_t>(event.arguments[kAllocated]);
    if (!bytes || event.start == kNoTime) return;
    builder_.Charge(sizeof(Level) + sizeof(CounterSample));
    text_ = event.arguments[kDeviceType] == "0" ? "CPU" : "GPU ";
    if (text_ != "CPU") text_ += event.arguments[kDeviceId];
    memory_[text_].emplace_back(event.start, *bytes);
  }

  // A sample has 32 bits, so above 4 GiB it counts in larger steps.
  void AddCounter(const std::string& device, std::vector<Level>& levels) {
    StableSort(levels, [](const Level& a, const Level& b) { return a.first < b.first; });
    int shift = 0;
    for (const Level& level : levels) {
      while (level.second >> shift > std::numeric_limits<std::uint32_t>::max()) ++shift;
    }
    std::vector<Counter>& counters = builder_.Unfinished().counters;
    Counter& counter =
        counters.emplace_back(Counter{.process = ProcessId(0),
                                      .uid = static_cast<std::uint16_t>(counters.size()),
                                      .name = device + " memory allocated",
                                      .unit = "bytes",
                                      .multiplier = std::ldexp(1.0, shift)});
    for (const auto& [time, bytes] : levels) {
      counter.samples.push_back({time, static_cast<std::uint32_t>(bytes >> shift)});
    }
  }

  std::string chosen_;
  Trace trace_{texts_};
  std::map<std::string, std::vector<Level>> memory_;
  std::string text_;
};

}  // namespace

Recognition Recognise(const Input& input) {
  const std::string_view head = AsText(input.Head());
  const bool is_own = Mentions(head, "\"schemaVersion\"") ||
                      Mentions(head, "\"deviceProperties\"") || Mentions(head, "\"External id\"") ||
                      chrome::HasField(head, "cat", "cpu_op\"") ||
                      chrome::HasField(head, "cat", "python_function\"");
  return YesIf(is_own && chrome::BeginsLikeTrace(head));
}

std::unique_ptr<Importer> BeginTrace(const Input& input, const LoadOptions& options) {
  return Begin<PyTorchImporter>(input, options);
}

}  // namespace inferlap::pytorch
