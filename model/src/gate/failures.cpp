#include "gate/failures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "gate/subjects.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::gate {
namespace {

std::string DescribeSlowdown(const std::string& subject, const Difference& time) {
  return fmt::format("Slower: {}, from {}.", subject, DescribeChange(time));
}

std::string DescribeOtherChanges(const LayerComparison& layer) {
  std::vector<std::string> changes;
  changes.reserve(layer.changes.size());
  for (const LayerChange& change : layer.changes) changes.push_back(Describe(change));
  return changes.empty() ? "" : fmt::format(" It also changed its {}.", fmt::join(changes, "; "));
}

// The tail or the first inference. `kind` is its word in the flag and in the codes.
void ReportOptional(const std::optional<Difference>& time, bool has_threshold,
                    std::string_view kind, const std::string& subject, std::string_view why_unknown,
                    Comparison& comparison) {
  if (!time) {
    if (!has_threshold) return;
    comparison.obstacles.push_back(
        {fmt::format("{}-unchecked", kind),
         fmt::format("The settings have a threshold for {}, but it cannot be checked, because {}.",
                     subject, why_unknown)});
  } else if (time->fails) {
    comparison.failures.push_back(
        {fmt::format("slower-{}", kind), DescribeSlowdown(subject, *time)});
  } else if (time->verdict == ChangeVerdict::kSlower && comparison.failures.empty()) {
    comparison.notes.push_back({fmt::format("slower-{}", kind),
                                fmt::format("{} That fails the gate only with --{}-threshold.",
                                            DescribeSlowdown(subject, *time), kind)});
  }
}

}  // namespace

void ReportFailures(const GateSettings& settings, const NetworkComparison& network,
                    Comparison& comparison) {
  const auto subject = [&](const std::string& name) { return Subject(comparison, network, name); };
  std::vector<GateMessage>& failures = comparison.failures;
  if (network.inference.fails) {
    failures.push_back(
        {"slower-inference", DescribeSlowdown(subject("the whole inference"), network.inference)});
  }
  std::vector<std::size_t> added;
  std::map<std::string_view, std::vector<std::size_t>> misplaced;
  for (const std::size_t i : network.ranking) {
    const LayerComparison& layer = network.layers[i];
    if (!layer.time.fails) break;
    const std::string name = subject(DisplayName(layer));
    if (layer.on_wrong_backend) misplaced[layer.backend_after].push_back(i);
    if (layer.fell_back && !settings.allow_fallback) {
      failures.push_back(
          {"fallback", fmt::format("{}, which {}, has fallen back to {}.", name,
                                   layer.moved ? "ran on " + layer.backend_before : "is new",
                                   layer.backend_after)});
    } else if (layer.time.verdict == ChangeVerdict::kSlower) {
      failures.push_back(
          {"slower-layer", DescribeSlowdown(name, layer.time) + DescribeOtherChanges(layer)});
    } else if (!layer.on_wrong_backend) {
      added.push_back(i);
    }
  }
  if (!added.empty()) {
    failures.push_back(
        {"added-work", fmt::format("New layers add {} to the work of an inference: {}.",
                                   FormatPercent(network.added_work.value_or(0)),
                                   subject(ListLayers(network, added)))});
  }
  for (const auto& [backend, layers] : misplaced) {
    failures.push_back(
        {"wrong-backend", fmt::format("{} ran on {}, but the settings require {}.",
                                      subject(ListLayers(network, layers)), backend,
                                      fmt::join(settings.required_backends, " or "))});
  }
  if (!network.inference.detectable) return;  // Its times were not compared at all.
  ReportOptional(network.tail, settings.tail_threshold.has_value(), "tail",
                 subject("the tail latency"), "a run has too few inferences or holds only averages",
                 comparison);
  ReportOptional(network.first_inference, settings.first_threshold.has_value(), "first",
                 subject("the first inference"), "not every run has its time", comparison);
}

}  // namespace inferlap::gate
