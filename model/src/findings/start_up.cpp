// Findings about one-off work: a very long start-up, and a profile that holds only the first
// inference.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "findings/checks.hpp"
#include "inferlap/model/units.hpp"
#include "support/sorting.hpp"

namespace inferlap::findings {
namespace {

// Nearly every start-up takes many times an inference, so it must also be long enough to be felt.
constexpr double kLeastStartUp = 1000 * kMillisecond;
constexpr double kLeastStartUpRatio = 20;
constexpr double kLeastPreparingShare = 0.05;
constexpr std::size_t kMostPreparingKernels = 3;

bool HoldsOnlyTheFirst(const CheckedNetwork& checked) {
  const Network& network = checked.network;
  if (network.warmed_up || network.first_inference || !checked.summary.latency) return false;
  if (network.inferences.empty()) return network.average && network.average->count == 1;
  return checked.summary.finished == checked.model.runs && checked.summary.first;
}

// The time of the kernels that prepare weights in the network's first inference.
struct Preparation {
  double total = 0;
  std::map<LayerId, double> of_layer;
  std::vector<const KernelRun*> runs;
};

Preparation PreparationOf(const CheckedNetwork& checked) {
  const Model& model = checked.model;
  Preparation preparation;
  if (checked.network.inferences.empty()) return preparation;
  const Inference& first = model.inferences[checked.network.inferences.front()];
  auto run = std::partition_point(
      model.kernel_runs.begin(), model.kernel_runs.end(),
      [&](const KernelRun& other) { return other.execution.index < first.first_execution; });
  const std::uint32_t end = first.first_execution + first.execution_count;
  for (; run != model.kernel_runs.end() && run->execution.index < end; ++run) {
    const Kernel& kernel = model.kernels[run->kernel];
    if (!kernel.prepares_weights || run->span.duration <= 0) continue;
    preparation.total += static_cast<double>(run->span.duration);
    preparation.of_layer[kernel.layer] += static_cast<double>(run->span.duration);
    preparation.runs.push_back(&*run);
  }
  return preparation;
}

std::string KernelsInWords(const Model& model, std::vector<const KernelRun*> runs, LayerId layer) {
  std::erase_if(runs,
                [&](const KernelRun* run) { return model.kernels[run->kernel].layer != layer; });
  StableSort(runs, [](const KernelRun* a, const KernelRun* b) {
    return a->span.duration > b->span.duration;
  });
  std::vector<std::string> named;
  for (const KernelRun* run : std::span(runs).first(std::min(runs.size(), kMostPreparingKernels))) {
    named.push_back(fmt::format("{} {}", DisplayName(model.kernels[run->kernel]),
                                FormatDuration(static_cast<double>(run->span.duration))));
  }
  return ListInWords(named);
}

// Names the layer that takes longest without the preparation, if that is not the longest one with
// it.
std::string NewLeaderInWords(const CheckedNetwork& checked, const Preparation& preparation) {
  const auto steady_time = [&](const LayerSummary& layer) {
    const auto found = preparation.of_layer.find(layer.layer);
    const double preparing = found == preparation.of_layer.end() ? 0 : found->second;
    return std::max(0.0, layer.per_inference.value_or(0) - preparing);
  };
  const std::vector<LayerSummary>& layers = checked.summary.layers;
  const LayerSummary& shown = layers[checked.summary.ranking.front()];
  const LayerSummary& leader = *std::max_element(
      layers.begin(), layers.end(),
      [&](const auto& a, const auto& b) { return steady_time(a) < steady_time(b); });
  if (steady_time(leader) <= steady_time(shown)) return {};
  return fmt::format(" Without that, {} ({}) leads {} ({}).", DisplayName(checked.LayerOf(leader)),
                     FormatDuration(steady_time(leader)), DisplayName(checked.LayerOf(shown)),
                     FormatDuration(steady_time(shown)));
}

void AddPreparation(const CheckedNetwork& checked, Finding& finding) {
  const Preparation preparation = PreparationOf(checked);
  if (checked.ShareOf(preparation.total) < kLeastPreparingShare) return;
  const auto [layer, time] =
      *std::max_element(preparation.of_layer.begin(), preparation.of_layer.end(),
                        [](const auto& a, const auto& b) { return a.second < b.second; });
  const LayerSummary& row = checked.summary.layers[checked.positions[layer]];
  finding.message += fmt::format(
      " {} of {}'s {} prepares weights ({}){}.{}", FormatDuration(time),
      DisplayName(checked.LayerOf(row)), FormatDuration(row.per_inference.value_or(time)),
      KernelsInWords(checked.model, preparation.runs, layer),
      preparation.total > time
          ? fmt::format(", as does {} in other layers", FormatDuration(preparation.total - time))
          : "",
      NewLeaderInWords(checked, preparation));
  finding.layers = {layer};
  finding.evidence.push_back({"preparing_ns", preparation.total});
}

}  // namespace

std::optional<Finding> CheckOnlyFirstInference(const CheckedNetwork& checked) {
  if (!HoldsOnlyTheFirst(checked)) return {};
  const double time = checked.summary.latency.value_or(0);
  Finding finding{
      .code = "only-first-inference",
      .message = fmt::format("The only inference here ({}) is the first, which also does one-off "
                             "work, so later ones may be much faster.",
                             FormatDuration(time)),
      .advice = checked.Tip("only-first-inference",
                            "Run more inferences. The first is then left out of the figures."),
      .evidence = {{"first_ns", time}}};
  AddPreparation(checked, finding);
  return finding;
}

std::optional<Finding> CheckStartUp(const CheckedProcess& checked) {
  const std::vector<StartupPhase>& phases = checked.process.startup;
  double total = 0;
  for (const StartupPhase& phase : phases) total += static_cast<double>(phase.duration);
  // The start-up serves all the process's networks, so it is compared with one inference of each.
  double latency = 0;
  bool uses_device = false;
  for (const NetworkSummary* network : checked.networks) {
    latency += network->latency.value_or(0);
    uses_device = uses_device || std::any_of(network->layers.begin(), network->layers.end(),
                                             [](const LayerSummary& layer) {
                                               return layer.meaning == TimeMeaning::kDeviceWork ||
                                                      layer.meaning == TimeMeaning::kQueueing;
                                             });
  }
  if (latency <= 0 || total < kLeastStartUp || total < kLeastStartUpRatio * latency) return {};

  const StartupPhase& longest = *std::max_element(
      phases.begin(), phases.end(),
      [](const StartupPhase& a, const StartupPhase& b) { return a.duration < b.duration; });
  const auto time = static_cast<double>(longest.duration);
  const Runtime& runtime = *checked.model.runtime;
  const std::string advice = runtime.TipOn(
      "slow-start-up", "Keep the loaded network, or have the runtime cache what it builds.");
  return Finding{
      .code = "slow-start-up",
      .message = fmt::format(
          "At start-up, {} takes {}, {:.0f} times an inference{} ({}){}.", longest.name,
          FormatDuration(time), time / latency,
          checked.networks.size() > 1 ? " of every network" : "", FormatDuration(latency),
          time < 0.9 * total ? ". All of start-up takes " + FormatDuration(total) : ""),
      .advice = uses_device ? runtime.TipOn("slow-start-up-on-device", advice) : advice,
      .evidence = {{"start_up_ns", total},
                   {"phase_ns", time},
                   {"inference_ns", latency},
                   {"ratio", time / latency}}};
}

}  // namespace inferlap::findings
