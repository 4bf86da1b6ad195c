#include "inferlap/model/summary.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

#include "analysis/buckets.hpp"
#include "analysis/counted.hpp"
#include "findings/findings.hpp"

namespace inferlap {
namespace {

std::uint64_t FinishedInferences(const Model& model, const Network& network) {
  return std::count_if(network.inferences.begin(), network.inferences.end(),
                       [&](InferenceId id) { return model.inferences[id].span.Finished(); });
}

// Adds up neighbouring rows of the same key in one half, and passes each key and its sum on.
template <typename KeyOf, typename Emit>
void SumNeighbours(std::span<const KernelRun> all, std::size_t half, KeyOf key_of, Emit emit) {
  std::size_t middle = all.size() / 2;
  while (middle > 0 && key_of(all[middle - 1]) == key_of(all[middle])) --middle;
  const std::span rows = half == 0 ? all.first(middle) : all.subspan(middle);
  for (auto row = rows.begin(); row != rows.end();) {
    const auto key = key_of(*row);
    Nanos sum = 0;
    for (; row != rows.end() && key_of(*row) == key; ++row) {
      sum = std::min(sum + std::max<Nanos>(row->span.duration, 0), kMaxTime);
    }
    emit(key, sum);
  }
}

Table<LayerSummary, Layer> SummarizeLayers(const Model& model, const Counted& counted) {
  const auto by_layer = [&](auto value_of) {
    const std::span executions(model.executions);
    return StatsByBucket(model.layers.size(), executions.size(), [&](std::size_t half, auto add) {
      for (const Execution& execution : HalfOf(executions, half)) {
        if (counted(execution)) add(execution.layer.index, value_of(execution));
      }
    });
  };
  const std::vector<Stats> wall = by_layer([](const Execution& e) { return e.span.duration; });
  const std::vector<Stats> cost =
      model.costs.empty() ? wall : by_layer([&](const Execution& e) { return model.CostOf(e); });
  const std::vector<Stats> kernels =
      StatsByBucket(model.layers.size(), model.kernel_runs.size(), [&](std::size_t half, auto add) {
        SumNeighbours(
            model.kernel_runs, half, [](const KernelRun& run) { return run.execution; },
            [&](ExecutionId id, Nanos sum) {
              if (counted(model.executions[id])) add(model.executions[id].layer.index, sum);
            });
      });

  Table<LayerSummary, Layer> layers;
  for (std::size_t i = 0; i < model.layers.size(); ++i) {
    layers.Add({LayerId(i), wall[i], cost[i], kernels[i]});
  }
  for (const Inference& inference : model.inferences) {
    if (inference.number != 0 || !inference.network) continue;
    for (const Execution& execution : model.ExecutionsOf(inference)) {
      if (!execution.layer || !execution.span.Finished()) continue;
      std::optional<Nanos>& first = layers[execution.layer].first;
      first = std::min(first.value_or(0) + model.CostOf(execution), kMaxTime);
    }
  }
  return layers;
}

// What each network spent in executions that belong to no known layer.
Table<double, Network> UnattributedCosts(const Model& model, const Counted& counted) {
  Table<double, Network> costs(model.networks.size());
  if (!model.LostData()) return costs;
  for (const Execution& execution : model.executions) {
    if (execution.layer || !execution.span.Finished() || !execution.inference) continue;
    const NetworkId network = model.inferences[execution.inference].network;
    if (network && counted(execution.inference)) {
      costs[network] += static_cast<double>(model.CostOf(execution));
    }
  }
  return costs;
}

void RankLayers(NetworkSummary& network, double unattributed) {
  // Medians, so that one interruption by the scheduler does not make a layer look costly.
  const auto usual = [](const LayerSummary& layer) {
    return layer.cost.median * static_cast<double>(layer.cost.count);
  };
  double total = unattributed;
  for (const LayerSummary& layer : network.layers) total += usual(layer);
  for (LayerSummary& layer : network.layers) {
    layer.share = total > 0 ? usual(layer) / total : 0;
  }
  network.ranking.resize(network.layers.size());
  std::iota(network.ranking.begin(), network.ranking.end(), 0);
  std::stable_sort(network.ranking.begin(), network.ranking.end(), [&](auto a, auto b) {
    return network.layers[a].cost.median > network.layers[b].cost.median;
  });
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
    const std::vector<InferenceId>& ids = model.networks[network.network].inferences;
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
  return requested ? *requested : FinishedInferences(model, network) > 1 ? 1 : 0;
}

Summary Summarize(const Model& model, const SummaryOptions& options) {
  Summary summary{.by = options.by};
  for (const Network& network : model.networks) {
    summary.networks.Add({model.networks.IdOf(network), WarmupOf(model, network, options.warmup),
                          FinishedInferences(model, network)});
  }
  const Counted counted(model, summary);
  const Table<LayerSummary, Layer> layers = SummarizeLayers(model, counted);
  const Table<double, Network> unattributed = UnattributedCosts(model, counted);
  for (NetworkSummary& network : summary.networks) {
    for (const LayerId id : model.networks[network.network].layers) {
      network.layers.push_back(layers[id]);
    }
    RankLayers(network, unattributed[network.network]);
  }
  SummarizeInferences(model, counted, summary);
  SummarizeOverheads(model, counted, summary);
  summary.groups = GroupCosts(model, summary, options.by);
  for (std::size_t i = 0; i < model.counters.size(); ++i) {
    summary.counters.push_back(SummarizeCounter(model.counters[i], i));
  }
  summary.findings = FindFindings(model, summary);
  return summary;
}

}  // namespace inferlap
