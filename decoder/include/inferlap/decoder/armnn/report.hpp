// What Arm NN's event profiler prints, and what the log around it tells, as plain records.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/decoder/armnn/records.hpp"
#include "inferlap/decoder/problems.hpp"

namespace inferlap {

// The names that every generation of the report is brought to.
inline constexpr std::string_view kOptimizeSection = "optimize_measurements";
inline constexpr std::string_view kLoadSection = "loaded_network_measurements";
inline constexpr std::string_view kInferenceSection = "inference_measurements";
inline constexpr std::string_view kExecuteEvent = "Execute";
inline constexpr std::string_view kAllocationEvent = "Working Memory Allocation";
inline constexpr std::string_view kSynchronisationEvent = "Synchronize buffers";
inline constexpr std::string_view kWallTime = "Wall clock time";
inline constexpr std::string_view kWallStart = "Wall clock time (Start)";
inline constexpr std::string_view kWallStop = "Wall clock time (Stop)";

// Stands for a value that is no number, or is further from zero than kMaxReportValue.
inline constexpr std::int64_t kUnreadableValue = std::numeric_limits<std::int64_t>::min();
inline constexpr std::int64_t kMaxReportValue = (std::int64_t{1} << 61) - 1;
// On 32-bit boards, starts and stops repeat after this many nanoseconds.
inline constexpr std::int64_t kReportClockPeriod = std::int64_t{1} << 32;

struct ReportMeasurement {
  std::string name;
  std::uint64_t offset = 0;
  // In nanoseconds, as filed. That should be one for each inference, but Arm NN files values by
  // position, so they may belong to another measurement of the same event.
  std::vector<std::int64_t> values;
};

// Names have lost their "_#N", and may repeat or hold any bytes.
struct ReportEvent {
  std::string name;
  std::uint64_t offset = 0;
  std::optional<Guid> guid;
  std::string device;  // Only the text table gives it.
  std::vector<ReportMeasurement> measurements;
  std::vector<ReportEvent> children;
};

// The tensors and parameters of one workload.
struct ReportDetails {
  struct Tensor {
    std::string role;
    std::string shape;
    std::string data_type;
  };
  struct Parameter {
    std::string key;
    std::string value;
  };
  std::string name;
  std::uint64_t offset = 0;
  std::optional<Guid> guid;
  std::vector<Tensor> tensors;
  std::vector<Parameter> parameters;
};

enum class ReportForm : std::uint8_t { kJson, kTable };

struct Report {
  ReportForm form = ReportForm::kJson;
  std::uint64_t offset = 0;
  std::uint64_t line = 0;  // From 1.
  // If not, it holds the measurements that were complete where it was cut off.
  bool whole = true;
  std::uint64_t bytes = 0;  // About how much memory it holds.
  std::vector<ReportDetails> details;
  std::vector<ReportEvent> sections;
  bool damaged = false;  // Events or measurements may be missing from its middle.
  // It is only some workloads, as people paste them. The events around them are made up, and have
  // no times.
  bool is_piece = false;
};

// "ArmNN v25.0.0", which a runtime logs as it starts.
struct LoggedVersion {
  std::uint64_t offset = 0;
  std::string version;  // Such as "25.0.0", an ABI number, or "20191100".
};

// "Optimization time: 6.14 ms" and the like.
struct LoggedPhase {
  std::uint64_t offset = 0;
  std::string_view name;  // One of the four below.
  std::int64_t duration = 0;
};
inline constexpr std::string_view kInitialisationPhase = "initialisation";
inline constexpr std::string_view kParsingPhase = "parsing";
inline constexpr std::string_view kOptimisationPhase = "optimisation";
inline constexpr std::string_view kLoadingPhase = "loading";

// The warning that a back end refused a layer.
struct LoggedFallback {
  std::uint64_t offset = 0;
  std::string op;
  std::string backend;
  std::string reason;
  bool by_delegate = false;  // Then TfLite runs the operator itself, and `backend` is empty.
};

// "Inference time: 6.14 ms" from ExecuteNetwork, or "Execution time: 6.14 ms" from the runtime.
struct LoggedInference {
  std::uint64_t offset = 0;
  std::int64_t duration = 0;
  bool of_one_network = false;  // It is the runtime's. The delegate may split a model into several.
};

// Receives what a text holds, in its order.
class ReportSink {
 public:
  virtual ~ReportSink() = default;

  virtual void OnReport(Report report) = 0;
  virtual void OnVersion(const LoggedVersion& /*version*/) {}
  virtual void OnPhase(const LoggedPhase& /*phase*/) {}
  virtual void OnFallback(const LoggedFallback& /*fallback*/) {}
  virtual void OnProblem(const Diagnostic& /*diagnostic*/) {}
  virtual void OnInference(const LoggedInference& /*inference*/) {}
};

}  // namespace inferlap
