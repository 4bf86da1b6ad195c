#include "gate/failures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "gate/naming.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::gate {
namespace {

std::string DescribeSlowdown(const std::string& name, const Difference& time) {
  return fmt::format("Slower: {}, from {}.", name, DescribeChange(time));
}

std::string DescribeOtherChanges(const LayerComparison& layer) {
  std::vector<std::string> changes;
  changes.reserve(layer.changes.size());
  for (const LayerChange& change : layer.changes) changes.push_back(Describe(change));
  return changes.empty() ? "" : fmt::format(" It also changed its {}.", fmt::join(changes, "; "));
}

// `kind` is "tail" or "first", as in the names of the flags and in the codes.
void ReportTailOrFirst(const std::optional<Difference>& time, bool has_threshold,
                       std::string_view kind, const std::string& name, std::string_view why_unknown,
                       Comparison& comparison) {
  if (!time) {
    if (!has_threshold) return;
    comparison.obstacles.push_back(
        {fmt::format("{}-unchecked", kind),
         fmt::format("The settings have a threshold for {}, but it cannot be checked, because {}.",
                     name, why_unknown)});
  } else if (time->fails) {
    comparison.failures.push_back({fmt::format("slower-{}", kind), DescribeSlowdown(name, *time)});
  } else if (time->verdict == ChangeVerdict::kSlower && comparison.failures.empty()) {
    comparison.notes.push_back({fmt::format("slower-{}", kind),
                                fmt::format("{} That fails the gate only with --{}-threshold.",
                                            DescribeSlowdown(name, *time), kind)});
  }
}

}  // namespace

void ReportFailures(const GateSettings& settings, const NetworkComparison& network,
                    Comparison& comparison) {
  const auto in_network = [&](const std::string& name) {
    return NameInNetwork(comparison, network, name);
  };
  std::vector<GateMessage>& failures = comparison.failures;
  if (network.inference.fails) {
    failures.push_back({"slower-inference",
                        DescribeSlowdown(in_network("the whole inference"), network.inference)});
  }
  std::vector<std::size_t> added;
  std::map<std::string_view, std::vector<std::size_t>> misplaced;
  for (const std::size_t i : network.ranking) {
    const LayerComparison& layer = network.layers[i];
    if (!layer.time.fails) break;
    const std::string name = in_network(DisplayName(layer));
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
                                   in_network(ListLayers(network, added)))});
  }
  for (const auto& [backend, layers] : misplaced) {
    failures.push_back(
        {"wrong-backend", fmt::format("{} ran on {}, but the settings require {}.",
                                      in_network(ListLayers(network, layers)), backend,
                                      fmt::join(settings.required_backends, " or "))});
  }
  if (!network.inference.detectable) return;  // The network's times were not compared at all.
  ReportTailOrFirst(network.tail, settings.tail_threshold.has_value(), "tail",
                    in_network("the tail latency"),
                    "a run has too few inferences or holds only averages", comparison);
  ReportTailOrFirst(network.first_inference, settings.first_threshold.has_value(), "first",
                    in_network("the first inference"), "not every run has its time", comparison);
}

}  // namespace inferlap::gate
