#include "inferlap/model/summary.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/buckets.hpp"
#include "analysis/counted.hpp"
#include "analysis/kernel_sums.hpp"
#include "analysis/layer_summaries.hpp"
#include "analysis/work.hpp"
#include "findings/findings.hpp"
#include "inferlap/model/modules.hpp"

namespace inferlap {
namespace {

std::uint64_t FinishedInferences(const Model& model, const Network& network) {
  return std::count_if(network.inferences.begin(), network.inferences.end(),
                       [&](InferenceId id) { return model.inferences[id].span.Finished(); });
}

void SummarizeInferences(const Model& model, const Counted& counted, Summary& summary) {
  const auto add_to_network = [&](auto& add, InferenceId id, Nanos duration) {
    if (!id || !counted(id) || !model.inferences[id].network || duration == kNoTime) return;
    add(model.inferences[id].network.index, duration);
  };
  const std::vector<Stats> durations = StatsByBucket(model.networks.size(), [&](auto add) {
    for (const Inference& inference : model.inferences) {
      add_to_network(add, model.inferences.IdOf(inference), inference.span.duration);
    }
  });
  const std::vector<Stats> kernels = StatsByBucket(
      model.networks.size(), model.kernel_runs.size(), [&](std::size_t half, auto add) {
        SumNeighbours(
            model.kernel_runs, half,
            [&](const KernelRun& run) { return model.executions[run.execution].inference; },
            [&](InferenceId id, Nanos sum) { add_to_network(add, id, sum); });
      });
  for (NetworkSummary& network : summary.networks) {
    network.inferences = durations[network.network.index];
    network.kernels = kernels[network.network.index];
    const Network& source = model.networks[network.network];
    if (source.average) network.latency = source.average->per_inference;
    if (network.inferences.count > 0) network.latency = network.inferences.median;
    network.first = source.first_inference;
    const std::vector<InferenceId>& ids = source.inferences;
    if (ids.empty()) continue;
    const Inference& first = model.inferences[ids.front()];
    if (first.number == 0 && first.span.Finished()) network.first = first.span.duration;
  }
}

void SummarizeOverheads(const Model& model, const Counted& counted, Summary& summary) {
  using Key = std::tuple<NetworkId, std::string_view, bool>;
  std::map<Key, std::pair<InferenceId, std::vector<Nanos>>> sums;
  for (const Overhead& overhead : model.overheads) {
    if (!overhead.inference || !counted(overhead.inference) || !overhead.span.Finished()) continue;
    const NetworkId network = model.inferences[overhead.inference].network;
    if (!network) continue;
    auto& [last, values] = sums[{network, model.text[overhead.name], overhead.waits_for_gpu}];
    if (last != overhead.inference) values.push_back(0);
    last = overhead.inference;
    values.back() = std::min(values.back() + overhead.span.duration, kMaxTime);
  }
  for (auto& [key, sum] : sums) {
    const auto& [network, name, waits] = key;
    summary.networks[network].overheads.push_back(
        {std::string(name), waits, ComputeStats(sum.second)});
  }
}

CounterSummary SummarizeCounter(const Counter& counter, std::size_t position) {
  CounterSummary summary{position};
  if (counter.samples.empty()) return summary;
  summary.min = summary.max = summary.last = counter.ValueOf(counter.samples.back());
  double total = 0;
  for (const CounterSample& sample : counter.samples) {
    const double value = counter.ValueOf(sample);
    summary.min = std::min(summary.min, value);
    summary.max = std::max(summary.max, value);
    total += value;
  }
  summary.mean = total / static_cast<double>(counter.samples.size());
  if (counter.delta) summary.total = total;
  return summary;
}

}  // namespace

std::uint32_t WarmupOf(const Model& model, const Network& network,
                       std::optional<std::uint32_t> requested) {
  return requested ? *requested : FinishedInferences(model, network) > model.runs ? 1 : 0;
}

Summary Summarize(const Model& model, const SummaryOptions& options) {
  Summary summary{.by = options.by};
  for (const Network& network : model.networks) {
    summary.networks.Add({model.networks.IdOf(network), WarmupOf(model, network, options.warmup),
                          FinishedInferences(model, network)});
  }
  const Counted counted(model, summary);
  SummarizeInferences(model, counted, summary);
  SummarizeLayers(model, counted, summary);
  SummarizeOverheads(model, counted, summary);
  SummarizeWork(model, summary);
  const bool by_module = options.by == GroupBy::kModule;
  if (by_module) summary.depth = options.depth ? *options.depth : FittingDepth(model, summary);
  summary.groups = GroupCosts(model, summary, options.by);
  if (by_module) summary.modules = ModuleTree(model, summary);
  for (std::size_t i = 0; i < model.counters.size(); ++i) {
    summary.counters.push_back(SummarizeCounter(model.counters[i], i));
  }
  summary.findings = FindFindings(model, summary);
  return summary;
}

}  // namespace inferlap
