// Findings about where the time goes: the reference back end, moving data, and no workload at all.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "findings/blame.hpp"
#include "findings/checks.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::findings {
namespace {

constexpr double kLeastReferenceShare = 0.01;
constexpr std::size_t kMostReasons = 3;
constexpr std::size_t kMostOtherReasons = 10;
constexpr double kLeastMovedShare = 0.2;
constexpr double kLeastMovedTime = 100 * kMicrosecond;
constexpr double kLeastIdleShare = 1.0 / 3;
constexpr double kLeastIdleTime = 250 * kMicrosecond;

bool IsOnReference(const Layer& layer) { return layer.backend == kReferenceBackend; }

bool CostsOnReference(const Subject& subject, const LayerGroup& group) {
  const Stats& inferences = subject.summary.inferences;
  return inferences.count > 0 && group.cost > kLeastReferenceShare * inferences.median;
}

// The back ends in use that are built for speed.
std::vector<std::string> FasterBackends(const Subject& subject) {
  std::set<std::string> backends;
  for (const LayerSummary& summary : subject.summary.layers) {
    const std::string& backend = subject.LayerOf(summary).backend;
    if (summary.cost.count > 0 && !backend.empty() && backend != "Unknown" &&
        !backend.ends_with("Ref")) {
      backends.insert(backend);
    }
  }
  return {backends.begin(), backends.end()};
}

// The log names layer types, and a report workloads: "Addition" may run as "ElementwiseBinary". So
// the fallbacks of the layers' own operators are preferred, but not insisted on.
std::vector<const Fallback*> FallbacksOf(const Subject& subject, const LayerGroup& group) {
  std::set<std::string_view> operators;
  for (const LayerId layer : group.layers) operators.insert(subject.model.layers[layer].op);
  std::vector<const Fallback*> own;
  std::vector<const Fallback*> others;
  for (const Fallback& fallback : subject.model.processes[subject.network.process].fallbacks) {
    if (fallback.backend == kReferenceBackend) continue;
    (operators.contains(fallback.op) ? own : others).push_back(&fallback);
  }
  return own.empty() && subject.model.networks.size() == 1 ? others : own;
}

std::string ReasonsInWords(std::span<const Fallback* const> fallbacks, std::size_t most) {
  std::string words;
  for (const Fallback* fallback : fallbacks.first(std::min(fallbacks.size(), most))) {
    words += fmt::format(" {} refused {}{}{}", fallback->backend, fallback->op,
                         fallback->reason.empty() ? "" : ": ", fallback->reason);
    if (!words.ends_with('.')) words += '.';
  }
  return words;
}

bool MovesData(const Layer& layer) {
  static constexpr std::array<std::string_view, 10> kOperators = {
      "CopyMemGeneric", "SyncMemGeneric", "ImportMemGeneric", "MemCopy",    "MemImport",
      "Permute",        "Transpose",      "Quantize",         "Dequantize", "Cast"};
  const std::string& name = layer.name;
  if (!layer.op.empty()) {
    return layer.op.starts_with("Convert") ||
           std::find(kOperators.begin(), kOperators.end(), layer.op) != kOperators.end();
  }
  // A capture gives no operators, but the layers that the optimiser adds have telling names.
  return name.starts_with("convert_fp") || name.starts_with("convert_bf") ||
         (name.starts_with("[ ") && name.ends_with(") ]") &&
          name.find(") -> ") != std::string::npos);
}

}  // namespace

std::optional<Finding> CheckReferenceBackend(const Subject& subject) {
  const LayerGroup group = GroupLayers(subject, IsOnReference);
  if (!CostsOnReference(subject, group)) return {};
  const std::vector<std::string> faster = FasterBackends(subject);
  const std::vector<const Fallback*> fallbacks = FallbacksOf(subject, group);
  if (faster.empty() && fallbacks.empty()) return {};

  const double share = group.cost / std::max(group.cost, subject.summary.inferences.median);
  return Finding{
      .code = "cpuref-fallback",
      .message = fmt::format(
          "{} of an inference ({}) is spent on CpuRef, the unoptimised reference back end{}: {}.{}",
          FormatPercent(share), FormatDuration(group.cost),
          faster.empty() ? "" : ", while the rest runs on " + ListInWords(faster), group.words,
          ReasonsInWords(fallbacks, kMostReasons)),
      .advice = fallbacks.empty()
                    ? "Arm NN logs why as it optimises: look for warnings that end in \"falling "
                      "back to the next backend\". A report read with its log shows them here."
                    : "Change those layers' data types or parameters to ones that the faster back "
                      "end accepts, or list another back end before CpuRef.",
      .layers = group.layers,
      .evidence = {{"reference_ns", group.cost}, {"share", share}}};
}

std::vector<const Fallback*> QuotedFallbacks(const Subject& subject) {
  if (subject.model.processes[subject.network.process].fallbacks.empty()) return {};
  const LayerGroup group = GroupLayers(subject, IsOnReference);
  if (!CostsOnReference(subject, group)) return {};
  std::vector<const Fallback*> fallbacks = FallbacksOf(subject, group);
  fallbacks.resize(std::min(fallbacks.size(), kMostReasons));
  return fallbacks;
}

std::optional<Finding> CheckOtherFallbacks(const Process& process,
                                           const std::set<const Fallback*>& quoted) {
  std::vector<const Fallback*> fallbacks;
  std::uint64_t count = 0;
  for (const Fallback& fallback : process.fallbacks) {
    if (quoted.contains(&fallback)) continue;
    fallbacks.push_back(&fallback);
    count += fallback.count;
  }
  if (fallbacks.empty()) return {};
  const std::size_t untold = fallbacks.size() - std::min(fallbacks.size(), kMostOtherReasons);
  return Finding{
      .code = "backend-fallback",
      .message = fmt::format(
          "The log shows {} to the next back end.{}{}", FormatCount(count, "fallback"),
          ReasonsInWords(fallbacks, kMostOtherReasons),
          untold > 0 ? fmt::format(" It gives {}.", FormatCount(untold, "more reason")) : ""),
      .advice =
          "Each change of back end may add a copy. To avoid it, change the layer's data type or "
          "parameters to ones that the preferred back end accepts.",
      .evidence = {{"fallbacks", static_cast<double>(count)}}};
}

std::optional<Finding> CheckDataMovement(const Subject& subject) {
  const LayerGroup group = GroupLayers(subject, MovesData);
  const Stats& inferences = subject.summary.inferences;
  // Without kernel times, the cost of a copy includes its wait for the GPU.
  const bool includes_wait =
      std::all_of(subject.summary.layers.begin(), subject.summary.layers.end(),
                  [](const LayerSummary& layer) { return layer.cost.total == layer.wall.total; });
  const double time = group.cost - (includes_wait ? GpuWaitOf(subject.summary) : 0);
  const bool wait_is_unknown =
      subject.model.overheads.empty() &&
      std::any_of(subject.summary.layers.begin(), subject.summary.layers.end(),
                  [&](const auto& layer) { return subject.LayerOf(layer).backend == kGpuBackend; });
  if (inferences.count == 0 || wait_is_unknown || time < kLeastMovedTime ||
      time < kLeastMovedShare * inferences.median) {
    return {};
  }
  const double share = time / std::max(time, inferences.median);
  return Finding{
      .code = "data-movement",
      .message =
          fmt::format("{} of an inference ({}) goes to copies, permutes and conversions: {}.",
                      FormatPercent(share), FormatDuration(time), group.words),
      .advice =
          "Keep the network on one back end, in one data type and one layout (NHWC), and import "
          "input and output buffers rather than have them copied.",
      .layers = group.layers,
      .evidence = {{"moving_ns", time}, {"share", share}}};
}

std::optional<Finding> CheckTimeBetweenWorkloads(const Subject& subject) {
  const Stats& inferences = subject.summary.inferences;
  // A lost execution would pass for a gap.
  if (inferences.count == 0 || subject.summary.layers.empty() || subject.model.LostData())
    return {};
  const Breakdown typical = TypicalBreakdown(
      subject, subject.steady.empty() ? std::span(subject.network.inferences) : subject.steady);
  double time = typical.between;
  std::pair<std::string_view, double> largest;
  for (const auto& overhead : typical.overheads) {
    time += overhead.second;
    if (overhead.second > largest.second) largest = overhead;
  }
  if (time < kLeastIdleTime || time < kLeastIdleShare * inferences.median) return {};

  const double share = time / std::max(time, inferences.median);
  const bool is_overhead = largest.second > typical.between;
  return Finding{
      .code = "between-workloads",
      .message = fmt::format(
          "{} of an inference ({}) passes between workloads, in no layer{}.", FormatPercent(share),
          FormatDuration(time),
          is_overhead
              ? fmt::format("; {} of it is {}", FormatDuration(largest.second), largest.first)
              : ""),
      .advice = is_overhead
                    ? "Run several inferences, since the first also allocates. If it stays, keep "
                      "the working memory between inferences and import input and output buffers."
                    : "Time the network with profiling off, since recording costs time at every "
                      "workload, and check that no other thread takes turns on the same core.",
      .evidence = {{"between_ns", time}, {"share", share}}};
}

}  // namespace inferlap::findings
