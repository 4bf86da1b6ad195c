#include "import/armnn/join/layer_match.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <span>
#include <vector>

#include "import/armnn/fullest_inference.hpp"
#include "import/armnn/report/names.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::join {
namespace {

constexpr std::size_t kUnmatched = static_cast<std::size_t>(-1);

// For each of the report's layers, its position among the executions of the capture's inference.
using Positions = std::vector<std::size_t>;

// Between two GUIDs, order decides if both sides have as many workloads there. A report that was
// cut off may have fewer at its end.
void MatchByOrder(Positions& positions, std::size_t executions, bool is_cut) {
  std::size_t first = 0;
  std::size_t first_position = 0;
  for (std::size_t end = 0; end <= positions.size(); ++end) {
    const bool is_last = end == positions.size();
    if (!is_last && positions[end] == kUnmatched) continue;
    const std::size_t end_position = is_last ? executions : positions[end];
    const std::size_t needed = first_position + (end - first);
    if (needed == end_position || (is_last && is_cut && needed < end_position)) {
      for (std::size_t i = first; i < end; ++i) positions[i] = first_position + (i - first);
    }
    first = end + 1;
    first_position = end_position + 1;
  }
}

// Whichever workloads report no event, an inference begins with its inputs' copies and ends with
// its outputs'. The outputs come first here, since a constant cannot be told from an input.
void MatchCopiesAtEnds(const NetworkInModel& capture, const NetworkInModel& report,
                       std::span<const Execution> executions, bool is_cut, Positions& positions) {
  const auto match = [&](std::size_t reported, std::size_t captured, bool is_output) {
    const LayerId id = executions[captured].layer;
    const bool fits =
        positions[reported] == kUnmatched && id && capture.model.layers[id].is_endpoint &&
        capture.model.layers[id].inputs.empty() != is_output &&
        report.model.layers[report.network.layers[reported]].op.ends_with("MemGeneric");
    if (fits) positions[reported] = captured;
    return fits;
  };
  const std::size_t count = positions.size();
  for (std::size_t back = 1; !is_cut && back <= count; ++back) {
    if (!match(count - back, executions.size() - back, true)) break;
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (!match(i, i, false)) break;
  }
}

// Some workloads report no event, which spoils the order. Before 22.05 both sides have one clock,
// and each event lies inside its execution.
void MatchByClock(const NetworkInModel& capture, const NetworkInModel& report, LayerMatch& match) {
  if (report.network.inferences.empty() || report.network.starts_are_placed) return;
  const Inference& reported = report.model.inferences[report.network.inferences.front()];
  if (!reported.span.Finished()) return;
  const auto captured = std::find_if(
      capture.network.inferences.begin(), capture.network.inferences.end(), [&](InferenceId id) {
        const Nanos start = capture.model.inferences[id].span.start;
        return start >= reported.span.start && start <= reported.span.End();
      });
  if (captured == capture.network.inferences.end()) return;
  auto executions = capture.model.ExecutionsOf(capture.model.inferences[*captured]);
  for (const Execution& event : report.model.ExecutionsOf(reported)) {
    while (executions.size() > 1 && executions[1].span.start <= event.span.start) {
      executions = executions.subspan(1);
    }
    if (executions.empty()) return;
    const Span& span = executions[0].span;
    if (executions[0].layer && span.Finished() && span.start <= event.span.start &&
        event.span.End() <= span.End()) {
      match.layers.emplace(event.layer.index, executions[0].layer);
    }
  }
}

bool IsArmsBackend(std::string_view backend) {
  return backend == kReferenceBackend || backend == kGpuBackend || backend == "CpuAcc";
}

// The rest of a name may have been changed by a log's encoding, or by the repair of its JSON.
std::string LettersAndDigitsOf(std::string name) {
  std::erase_if(name, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; });
  return name;
}

// Empty if the two can be one layer.
std::string ContradictionOf(const Layer& captured, const Layer& reported) {
  // Another vendor's workload need not be named after its back end, its layer or its operator.
  if (!IsArmsBackend(reported.backend)) return {};
  if (IsArmsBackend(captured.backend) && captured.backend != reported.backend) {
    return fmt::format("{} runs on {} in the capture, and on {} in the report",
                       DisplayName(captured), captured.backend, reported.backend);
  }
  const bool both_named =
      !captured.name.empty() && !captured.name_is_placeholder && !reported.name_is_generated;
  if (both_named && LettersAndDigitsOf(captured.name) != LettersAndDigitsOf(reported.name)) {
    return fmt::format("the capture runs the layer \"{}\" where the report runs \"{}\"",
                       captured.name, reported.name);
  }
  // One elementwise workload serves many operators.
  if (!captured.op.empty() && captured.op != reported.op &&
      !reported.op.starts_with("Elementwise")) {
    return fmt::format("{} is {} in the capture, and {} in the report", DisplayName(captured),
                       captured.op, reported.op);
  }
  return {};
}

std::string FirstContradiction(const NetworkInModel& capture, const NetworkInModel& report,
                               const LayerMatch& match) {
  for (const LayerId id : report.network.layers) {
    const auto found = match.layers.find(id.index);
    if (found == match.layers.end()) continue;
    std::string words =
        ContradictionOf(capture.model.layers[found->second], report.model.layers[id]);
    if (!words.empty()) return words;
  }
  return {};
}

}  // namespace

LayerMatch FindCapturedLayers(const NetworkInModel& capture, const NetworkInModel& report,
                              const std::unordered_map<std::uint32_t, Guid>& guids) {
  const std::span<const Execution> executions =
      armnn::FullestInference(capture.model, capture.network);
  const std::vector<LayerId>& layers = report.network.layers;
  const std::string counts = fmt::format("the capture runs {} in an inference, and the report {}",
                                         FormatCount(executions.size(), "workload"), layers.size());
  if (layers.size() > executions.size()) return {.refusal = counts};

  std::unordered_map<Guid, std::size_t> position_of;
  for (std::size_t i = 0; i < executions.size(); ++i) {
    const WorkloadId workload = executions[i].workload;
    if (workload) position_of.emplace(capture.model.workloads[workload].id, i);
  }
  Positions positions(layers.size(), kUnmatched);
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const auto guid = guids.find(layers[i].index);
    if (guid == guids.end()) continue;
    if (const auto found = position_of.find(guid->second); found != position_of.end()) {
      positions[i] = found->second;
    } else if (!report.model.layers[layers[i]].backend.empty()) {
      // Only the copies at inputs and outputs are made anew, with new GUIDs, for each inference.
      return {.refusal = fmt::format("the report's workload with GUID {} is not in the capture",
                                     guid->second)};
    }
  }
  const auto& problems = report.model.diagnostics;
  const bool is_cut = std::any_of(problems.begin(), problems.end(), [](const Diagnostic& problem) {
    return problem.problem == Problem::kCutOffReport;
  });
  MatchByOrder(positions, executions.size(), is_cut);
  if (report.network.lacks_layers)
    MatchCopiesAtEnds(capture, report, executions, is_cut, positions);

  LayerMatch match;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (positions[i] != kUnmatched && executions[positions[i]].layer) {
      match.layers.emplace(layers[i].index, executions[positions[i]].layer);
    }
  }
  if (match.layers.size() < layers.size()) MatchByClock(capture, report, match);
  match.refusal = match.layers.empty() ? counts : FirstContradiction(capture, report, match);
  return match;
}

}  // namespace inferlap::join
