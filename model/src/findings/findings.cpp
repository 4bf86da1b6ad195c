#include "findings/findings.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "findings/checks.hpp"

namespace inferlap {
std::vector<Finding> FindFindings(const Model& model, const Summary& summary) {
  using namespace findings;
  // They are shown in this order. Those that change how the table is to be read come first.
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
    const CheckedNetwork checked{
        model, network, network_summary, {steady, network.inferences.end()}, positions,
        facts, times};
    for (const auto check : kChecks) {
      if (std::optional<Finding> finding = check(checked)) {
        finding->network = network_summary.network;
        found.push_back(std::move(*finding));
      }
    }
    for (const Fallback* fallback : QuotedFallbacks(checked)) quoted.insert(fallback);
    networks_of[network.process].push_back(&network_summary);
  }
  for (const auto& [id, networks] : networks_of) {
    const CheckedProcess checked{model, model.processes[id], networks};
    for (std::optional<Finding> finding :
         {CheckLeftTheRuntime(checked), CheckOtherFallbacks(checked.process, quoted),
          CheckStartUp(checked)}) {
      if (!finding) continue;
      if (networks.size() == 1) finding->network = networks.front()->network;
      found.push_back(std::move(*finding));
    }
  }
  return found;
}

}  // namespace inferlap
