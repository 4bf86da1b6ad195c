#include "findings/findings.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "findings/checks.hpp"
#include "inferlap/model/stats.hpp"

namespace inferlap {
namespace findings {

std::vector<const Inference*> SampleOf(const Model& model, std::span<const InferenceId> inferences,
                                       std::size_t most) {
  std::vector<const Inference*> sample;
  const std::size_t size = std::min(most, inferences.size());
  for (std::size_t i = 0; i < size; ++i) {
    const Inference& inference =
        model.inferences[inferences[(2 * i + 1) * inferences.size() / (2 * size)]];
    if (inference.span.Finished()) sample.push_back(&inference);
  }
  return sample;
}

std::vector<std::string> BackendsOfKind(const Subject& subject, BackendKind kind) {
  std::set<std::string> backends;
  for (const LayerSummary& layer : subject.summary.layers) {
    if (layer.per_inference && subject.facts[layer.layer].backend == kind) {
      backends.emplace(subject.model.runtime->ShortBackend(subject.LayerOf(layer).backend));
    }
  }
  return {backends.begin(), backends.end()};
}

double MedianOf(std::vector<double> values) { return values.empty() ? 0 : Quantile(values, 0.5); }

double GpuWaitOf(const NetworkSummary& summary) {
  double wait = 0;
  for (const OverheadSummary& overhead : summary.overheads) {
    if (overhead.waits_for_gpu && overhead.time.count > 0) wait += overhead.time.median;
  }
  return wait;
}

std::string ListInWords(const std::vector<std::string>& items) {
  std::string list;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) list += i + 1 < items.size() ? ", " : " and ";
    list += items[i];
  }
  return list;
}

}  // namespace findings

std::vector<Finding> FindFindings(const Model& model, const Summary& summary) {
  using namespace findings;
  // In the order in which they are shown: first what changes how the table is to be read.
  static constexpr std::array kChecks = {
      CheckInputSizes,
      CheckGpuTimes,
      CheckGpuWait,
      CheckDeviceIdle,
      CheckOpaqueLayers,
      CheckSumOfLayers,
      CheckAllOnReference,
      CheckReferenceBackend,
      CheckProviderFallback,
      CheckSlowForSize,
      CheckDataMovement,
      CheckTimeBetweenLayers,
      CheckOnlyFirstInference,
      CheckFirstInference,
      CheckUnlistedFirstInference,
      CheckOutliers,
      CheckDrift,
  };

  Table<std::size_t, Layer> positions(model.layers.size());
  for (const Network& network : model.networks) {
    for (std::size_t i = 0; i < network.layers.size(); ++i) positions[network.layers[i]] = i;
  }
  Table<LayerFacts, Layer> facts;
  for (const Layer& layer : model.layers) facts.Add(model.FactsOf(layer));
  LayerTimes times(model);

  std::vector<Finding> found;
  std::set<const Fallback*> quoted;
  std::map<ProcessId, std::vector<const NetworkSummary*>> networks_of;
  for (const NetworkSummary& network_summary : summary.networks) {
    const Network& network = model.networks[network_summary.network];
    const auto steady = std::partition_point(
        network.inferences.begin(), network.inferences.end(), [&](InferenceId id) {
          return model.inferences[id].number < std::max<std::uint32_t>(1, network_summary.warmup);
        });
    const Subject subject{
        model, network, network_summary, {steady, network.inferences.end()}, positions,
        facts, times};
    for (const auto check : kChecks) {
      if (std::optional<Finding> finding = check(subject)) {
        finding->network = network_summary.network;
        found.push_back(std::move(*finding));
      }
    }
    for (const Fallback* fallback : QuotedFallbacks(subject)) quoted.insert(fallback);
    networks_of[network.process].push_back(&network_summary);
  }
  for (const auto& [id, networks] : networks_of) {
    const ProcessSubject subject{model, model.processes[id], networks};
    for (std::optional<Finding> finding :
         {CheckLeftTheRuntime(subject), CheckOtherFallbacks(subject.process, quoted),
          CheckStartUp(subject)}) {
      if (!finding) continue;
      if (networks.size() == 1) finding->network = networks.front()->network;
      found.push_back(std::move(*finding));
    }
  }
  return found;
}

}  // namespace inferlap
