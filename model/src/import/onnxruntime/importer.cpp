// Sorts a profile's events into start-up phases, runs, executions of nodes and work on a device.
#include <algorithm>
#include <array>
#include <unordered_map>

#include "import/chrome/trace_importer.hpp"
#include "import/name_parts.hpp"
#include "import/onnxruntime/onnxruntime.hpp"
#include "import/onnxruntime/profile.hpp"

namespace inferlap::onnxruntime {
namespace {

enum Argument : std::uint8_t {
  kOperator,
  kProvider,
  kNodeIndex,
  kGraphIndex,
  kInputs,
  kOutputs,
  kParentName,
  kStream
};
constexpr std::array<std::string_view, 8> kArgumentKeys = {
    "op_name",          "provider",          "node_index",  "graph_index",
    "input_type_shape", "output_type_shape", "parent_name", "stream"};

constexpr std::string_view kExecutionSuffix = "_kernel_time";
// The runtime records no more than this many events on the host.
constexpr std::uint64_t kMostHostEvents = 1'000'000;

std::string_view NodeName(std::string_view event_name) {
  RemoveSuffix(event_name, kExecutionSuffix);
  return event_name;
}

class ProfileImporter final : public chrome::TraceImporter {
 public:
  ProfileImporter(const Input& input, const LoadOptions& options)
      : TraceImporter(kRuntime, kArgumentKeys, input, options) {}

  Model Finish() override {
    Model& model = builder_.Unfinished();
    if (host_events_ == kMostHostEvents) {
      model.Note({Problem::kRecordingStopped, 1, std::nullopt,
                  "ONNX Runtime keeps at most a million events"});
    }
    if (profile_.executions.empty() && profile_.runs.empty()) {
      Refuse(
          "is an ONNX Runtime profile with no inference in it. Run the session before you call "
          "end_profiling.");
    }
    BuildNetwork(std::move(profile_), texts_, builder_);
    return std::move(builder_).Finish();
  }

 private:
  void Take(const chrome::Event& event) override {
    if (event.category == "Node" || event.category == "Session") {
      ++host_events_;
      last_execution_.reset();
      if (event.category == "Session") return TakeSessionEvent(event);
      if (event.name.ends_with(kExecutionSuffix) && HasSpan(event)) TakeExecution(event);
    } else if ((event.category == "Kernel" || event.category == "Api") && HasSpan(event)) {
      TakeDeviceEvent(event);
    }
  }

  void TakeSessionEvent(const chrome::Event& event) {
    const bool loads = event.name.starts_with("model_loading");
    if (event.name == "model_run" && HasSpan(event)) {
      profile_.runs.push_back(SliceOf(event, 0));
    } else if ((loads || event.name == "session_initialization") && HasSpan(event)) {
      builder_.Charge(sizeof(StartupPhase));
      std::vector<StartupPhase>& phases = builder_.Unfinished().processes.front().startup;
      phases.insert(loads && phases.size() == 1 ? phases.begin() : phases.end(),
                    {loads ? "loading" : "initialisation", event.duration});
    }
  }

  void TakeExecution(const chrome::Event& event) {
    const auto& arguments = event.arguments;
    text_.assign(event.name);
    for (const Argument part : {kOperator, kProvider, kNodeIndex, kGraphIndex}) {
      (text_ += '\0') += arguments[part];
    }
    const auto [known, is_new] = nodes_.try_emplace(text_, KnownNode{profile_.nodes.size()});
    if (is_new) {
      builder_.Charge(256 + 2 * text_.size());
      profile_.nodes.push_back({std::string(NodeName(event.name)),
                                std::string(arguments[kOperator]),
                                std::string(arguments[kProvider])});
    }
    KnownNode& node = known->second;
    (text_.assign(arguments[kInputs]) += kShapesSeparator) += arguments[kOutputs];
    if (texts_[node.last_shapes] != text_) node.last_shapes = Intern(text_);
    last_execution_ =
        SliceOf(event, static_cast<std::uint32_t>(node.position), node.last_shapes.index);
    profile_.executions.push_back(*last_execution_);
  }

  // CUDA's kernels follow the event that launched them, and name it. WebGPU's come at the end, and
  // are called "node&operator&program".
  void TakeDeviceEvent(const chrome::Event& event) {
    builder_.Charge(sizeof(DeviceEvent));
    DeviceEvent device{.span = {event.start, event.duration},
                       .stream = Intern(event.arguments[kStream])};
    std::string_view name = event.name;
    const std::size_t program = name.rfind('&');
    if (event.category == "Api" && program != std::string_view::npos && program > 0) {
      device.node_name = Intern(name.substr(0, name.rfind('&', program - 1)));
      name.remove_prefix(program + 1);
    } else if (event.arguments[kParentName].ends_with(kExecutionSuffix)) {
      const std::string_view parent = NodeName(event.arguments[kParentName]);
      device.node_name = Intern(parent);
      if (last_execution_ && profile_.nodes[last_execution_->what].name == parent) {
        device.launcher = last_execution_->order;
      }
    }
    device.name = Intern(name);
    profile_.device_events.push_back(device);
  }

  struct KnownNode {
    std::size_t position = 0;
    TextId last_shapes;
  };

  Profile profile_;
  std::unordered_map<std::string, KnownNode> nodes_;
  std::optional<chrome::Slice> last_execution_;  // If it is the last event of the host.
  std::uint64_t host_events_ = 0;
  std::string text_;
};

}  // namespace

Recognition Recognise(const Input& input) {
  const std::string_view head = AsText(input.Head());
  const bool has_own_event =
      (chrome::HasField(head, "cat", "Session\"") &&
       (Mentions(head, "model_") || Mentions(head, "session_init"))) ||
      (chrome::HasField(head, "cat", "Node\"") && Mentions(head, kExecutionSuffix));
  return YesIf(has_own_event && chrome::BeginsLikeTrace(head));
}

std::unique_ptr<Importer> BeginProfile(const Input& input, const LoadOptions& options) {
  return Begin<ProfileImporter>(input, options);
}

}  // namespace inferlap::onnxruntime
