// Findings about time that goes to no useful work: time that moves data, and time in no layer.
#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "findings/checks.hpp"
#include "findings/time_spent.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::findings {
namespace {

constexpr double kLeastMovedShare = 0.2;
constexpr double kLeastMovedTime = 100 * kMicrosecond;
constexpr double kLeastIdleShare = 1.0 / 3;
constexpr double kLeastIdleTime = 250 * kMicrosecond;

// If some layers that compute were timed, the gap may be anything. If none was, it must be the
// network's own work.
Finding UntimedWork(const CheckedNetwork& checked, double time) {
  const std::vector<LayerSummary>& layers = checked.summary.layers;
  const bool some_compute = std::any_of(layers.begin(), layers.end(), [&](const auto& layer) {
    return checked.facts[layer.layer].role != LayerRole::kMovesData;
  });
  Finding finding{
      .code = "untimed-work",
      .message =
          fmt::format("{} of an inference ({}) is in work for which the profile has no event.",
                      FormatPercent(checked.ShareOf(time)), FormatDuration(time)),
      .advice = checked.Tip("untimed-work", "Time that work with its back end's own tools."),
      .evidence = {{"between_ns", time}, {"share", checked.ShareOf(time)}}};
  if (!some_compute) return finding;
  finding.code = "between-workloads";
  finding.advice +=
      " If every back end in use reports its layers, the time may instead go to the writing of a "
      "profile.";
  return finding;
}

}  // namespace

std::optional<Finding> CheckDataMovement(const CheckedNetwork& checked) {
  const LayerGroup group = GroupLayers(
      checked, [](const LayerFacts& facts) { return facts.role == LayerRole::kMovesData; });
  // Without kernel times, the cost of a copy includes its wait for the GPU.
  const bool includes_wait = !checked.Has(TimeMeaning::kDeviceWork);
  const double time = group.cost - (includes_wait ? GpuWaitOf(checked.summary) : 0);
  const bool wait_is_unknown =
      checked.model.overheads.empty() && checked.Has(TimeMeaning::kQueueing);
  if (!checked.summary.latency || wait_is_unknown || time < kLeastMovedTime ||
      checked.ShareOf(time) < kLeastMovedShare) {
    return {};
  }
  const LayerGroup rest = GroupLayers(
      checked, [](const LayerFacts& facts) { return facts.role != LayerRole::kMovesData; });
  const std::string outweighs =
      time > rest.cost && rest.cost > 0
          ? fmt::format(" That is more than all other layers take ({}).", FormatDuration(rest.cost))
          : "";
  return Finding{
      .code = "data-movement",
      .message = fmt::format(
          "{} of an inference ({}) goes to copies, permutes and conversions: {}.{}",
          FormatPercent(checked.ShareOf(time)), FormatDuration(time), group.words, outweighs),
      .advice = checked.Tip("data-movement",
                            "Keep the network on one back end, in one data type and one layout."),
      .layers = group.layers,
      .evidence = {{"moving_ns", time}, {"share", checked.ShareOf(time)}}};
}

std::optional<Finding> CheckTimeBetweenLayers(const CheckedNetwork& checked) {
  const auto all_in_inferences = [&](const LayerSummary& layer) {
    return layer.executions == layer.cost.count;
  };
  const std::vector<LayerSummary>& layers = checked.summary.layers;
  // A lost execution would pass for a gap, and so would an untimed wait for a device.
  const bool waits_unseen =
      checked.model.overheads.empty() &&
      (checked.Has(TimeMeaning::kQueueing) || checked.Has(TimeMeaning::kDeviceWork));
  if (checked.summary.inferences.count == 0 || checked.model.executions.empty() || layers.empty() ||
      checked.model.LostData() || waits_unseen ||
      !std::all_of(layers.begin(), layers.end(), all_in_inferences)) {
    return {};
  }
  const TimeSpent typical = TypicalTimeSpent(
      checked, checked.steady.empty() ? std::span(checked.network.inferences) : checked.steady);
  double time = typical.between;
  std::pair<std::string_view, double> largest;
  for (const auto& overhead : typical.overheads) {
    time += overhead.second;
    if (overhead.second > largest.second) largest = overhead;
  }
  if (checked.ShareOf(time) < kLeastIdleShare) return {};
  const bool is_overhead = largest.second > typical.between;
  if (checked.network.lacks_layers && !is_overhead) return UntimedWork(checked, typical.between);
  if (time < kLeastIdleTime) return {};

  return Finding{
      .code = "between-workloads",
      .message = fmt::format(
          "{} of an inference ({}) passes between layers{}.", FormatPercent(checked.ShareOf(time)),
          FormatDuration(time),
          is_overhead
              ? fmt::format("; {} of it is {}", FormatDuration(largest.second), largest.first)
              : ""),
      .advice =
          is_overhead
              ? checked.Tip("overhead",
                            "Run several inferences, since the first one also allocates memory.")
              : checked.Tip("between-workloads",
                            "Time the network with profiling off, since recording costs time "
                            "at every layer, and check that no other thread takes turns on "
                            "the same core."),
      .evidence = {{"between_ns", time}, {"share", checked.ShareOf(time)}}};
}

}  // namespace inferlap::findings
