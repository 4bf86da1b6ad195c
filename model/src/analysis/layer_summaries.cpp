#include "analysis/layer_summaries.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "analysis/buckets.hpp"
#include "analysis/kernel_sums.hpp"

namespace inferlap {
namespace {

// Over single executions.
Table<LayerSummary, Layer> SummarizeExecutions(const Model& model, const Counted& counted) {
  const auto by_layer = [&](auto value_of) {
    const std::span executions(model.executions);
    return StatsByBucket(model.layers.size(), executions.size(), [&](std::size_t half, auto add) {
      for (const Execution& execution : HalfOf(executions, half)) {
        if (counted(execution)) add(execution.layer.index, value_of(execution));
      }
    });
  };
  const std::vector<Stats> wall = by_layer([](const Execution& e) { return e.span.duration; });
  std::vector<Stats> own;
  if (!model.costs.empty()) own = by_layer([&](const Execution& e) { return model.CostOf(e); });
  const std::vector<Stats>& cost = model.costs.empty() ? wall : own;
  const std::vector<Stats> kernels =
      StatsByBucket(model.layers.size(), model.kernel_runs.size(), [&](std::size_t half, auto add) {
        SumNeighbours(
            model.kernel_runs, half, [](const KernelRun& run) { return run.execution; },
            [&](ExecutionId id, Nanos sum) {
              if (counted(model.executions[id])) add(model.executions[id].layer.index, sum);
            });
      });

  const Table<TimeMeaning, Layer> meanings = TimeMeanings(model);
  Table<LayerSummary, Layer> layers;
  layers.reserve(model.layers.size());
  for (std::size_t i = 0; i < model.layers.size(); ++i) {
    layers.Add({.layer = LayerId(i),
                .wall = wall[i],
                .cost = cost[i],
                .kernels = kernels[i],
                .self = wall[i].total,
                .meaning = meanings[i]});
    if (const LayerId parent = model.layers[i].parent) {
      *layers[parent].self -= std::min(*layers[parent].self, wall[i].total);
    }
  }
  return layers;
}

// Over inferences. Most layers run once in each, and their statistics are at hand already.
void SummarizeTimes(const Model& model, const Counted& counted,
                    Table<LayerSummary, Layer>& layers) {
  const auto for_each_time = [&](std::size_t half, auto visit) {
    LayerTimes times(model);
    for (const Inference& inference : HalfOf(std::span(model.inferences), half)) {
      if (!counted.IsSample(inference)) continue;
      for (const LayerTimes::Entry& entry : times.In(inference)) visit(entry);
    }
  };
  struct Tally {
    std::uint32_t inferences = 0;
    std::uint32_t executions = 0;
  };
  std::array<Table<Tally, Layer>, 2> tallies;
  InHalves(model.executions.size(), [&](std::size_t half) {
    Table<Tally, Layer> tally(layers.size());
    for_each_time(half, [&](const LayerTimes::Entry& entry) {
      ++tally[entry.layer].inferences;
      tally[entry.layer].executions += entry.executions;
    });
    tallies.at(half) = std::move(tally);
  });
  std::vector<bool> differs;
  for (LayerSummary& row : layers) {
    const auto [a, b] = std::pair(tallies[0][row.layer], tallies[1][row.layer]);
    row.executions = a.executions + b.executions;
    differs.push_back(row.executions != row.cost.count ||
                      row.executions != a.inferences + b.inferences);
    row.time = row.cost;
  }
  if (std::find(differs.begin(), differs.end(), true) == differs.end()) return;
  const std::vector<Stats> times =
      StatsByBucket(layers.size(), model.executions.size(), [&](std::size_t half, auto add) {
        for_each_time(half, [&](const LayerTimes::Entry& entry) {
          if (differs[entry.layer.index]) add(entry.layer.index, entry.time);
        });
      });
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (differs[i]) layers[i].time = times[i];
  }
}

void AddFirstTimes(const Model& model, Table<LayerSummary, Layer>& layers) {
  LayerTimes times(model);
  for (const Network& network : model.networks) {
    if (network.inferences.empty()) continue;
    const Inference& first = model.inferences[network.inferences.front()];
    if (first.number != 0) continue;
    for (const LayerTimes::Entry& entry : times.In(first)) layers[entry.layer].first = entry.time;
  }
}

// Executions of which the input does not tell the layer, or the inference.
struct Strays {
  Table<double, Network> cost_of_no_layer;
  Table<std::uint64_t, Layer> of_no_inference;
};

Strays FindStrays(const Model& model, const Counted& counted) {
  Strays strays{Table<double, Network>(model.networks.size()),
                Table<std::uint64_t, Layer>(model.layers.size())};
  if (model.diagnostics.empty()) return strays;
  for (const Execution& execution : model.executions) {
    if (!execution.span.Finished()) continue;
    if (execution.layer && !execution.inference) ++strays.of_no_inference[execution.layer];
    if (execution.layer || !execution.inference) continue;
    const Inference& inference = model.inferences[execution.inference];
    if (counted.IsSample(inference)) {
      strays.cost_of_no_layer[inference.network] += static_cast<double>(model.CostOf(execution));
    }
  }
  return strays;
}

// Medians where possible, so that one interruption by the scheduler does not make a layer costly.
void SetTimePerInference(LayerSummary& row, const NetworkSummary& network, std::uint64_t strays,
                         bool lost_data) {
  const std::uint64_t samples = network.inferences.count;
  if (samples == 0 || (row.cost.count == 0 && !row.first)) return;
  // Where records are missing, a layer that seems to skip a few inferences ran in them too.
  const bool has_gaps = lost_data || strays > 0;
  if (row.time.count == samples || (has_gaps && 2 * row.time.count > samples)) {
    row.per_inference = row.time.median;
    row.calls = static_cast<double>(row.executions) / static_cast<double>(row.time.count);
  } else if (strays > 0) {
    row.calls = static_cast<double>(row.cost.count) / static_cast<double>(network.finished);
    row.calls = *row.calls > 0.5 ? std::round(*row.calls) : *row.calls;
    row.per_inference = row.cost.median * *row.calls;
    row.time = {};
  } else {
    row.per_inference = static_cast<double>(row.time.total) / static_cast<double>(samples);
    row.calls = static_cast<double>(row.executions) / static_cast<double>(samples);
    row.is_mean = true;
  }
}

void SetAverage(LayerSummary& row, const Average& average, double own_time) {
  row.per_inference = own_time;
  row.is_mean = true;
  row.self.reset();
  if (!average.mean || *average.mean <= 0 || average.per_inference <= 0) return;
  row.calls = average.per_inference / *average.mean;
  if (average.count) {
    const double total = own_time * static_cast<double>(*average.count) / *row.calls;
    row.self = std::llround(std::min(total, static_cast<double>(kMaxTime)));
  }
}

void RankLayers(NetworkSummary& network, double cost_of_no_layer, bool lacks_layers) {
  // With no finished inference, single executions are all that there is to go by.
  const bool has_samples = network.inferences.count > 0;
  std::vector<double> times;
  times.reserve(network.layers.size());
  for (const LayerSummary& layer : network.layers) {
    times.push_back(layer.per_inference.value_or(has_samples ? 0 : layer.cost.median));
  }
  double total = std::accumulate(
      times.begin(), times.end(),
      has_samples ? cost_of_no_layer / static_cast<double>(network.inferences.count) : 0.0);
  if (lacks_layers) total = std::max(total, network.latency.value_or(0));
  for (std::size_t i = 0; i < times.size(); ++i) {
    network.layers[i].share = total > 0 ? times[i] / total : 0;
  }
  network.ranking.resize(times.size());
  std::iota(network.ranking.begin(), network.ranking.end(), 0);
  std::stable_sort(network.ranking.begin(), network.ranking.end(),
                   [&](std::size_t a, std::size_t b) { return times[a] > times[b]; });
}

}  // namespace

void SummarizeLayers(const Model& model, const Counted& counted, Summary& summary) {
  Table<LayerSummary, Layer> layers = SummarizeExecutions(model, counted);
  SummarizeTimes(model, counted, layers);
  AddFirstTimes(model, layers);
  const Strays strays = FindStrays(model, counted);
  const Table<double, Layer> averages = AverageLayerTimes(model);
  const bool lost_data = model.LostData();
  for (NetworkSummary& network : summary.networks) {
    network.layers.reserve(model.networks[network.network].layers.size());
    for (const LayerId id : model.networks[network.network].layers) {
      LayerSummary& row = network.layers.emplace_back(layers[id]);
      if (const std::optional<Average>& average = model.layers[id].average) {
        SetAverage(row, *average, averages[id]);
      } else {
        SetTimePerInference(row, network, strays.of_no_inference[id], lost_data);
      }
    }
    RankLayers(network, strays.cost_of_no_layer[network.network],
               model.networks[network.network].lacks_layers);
  }
}

Table<std::optional<double>, Kernel> KernelTimes(const Model& model, const Summary& summary) {
  const Counted counted(model, summary);
  // Runs are by execution, so those of one inference stand together.
  const std::vector<Stats> stats = StatsByBucket(model.kernels.size(), [&](auto add) {
    Table<std::pair<InferenceId, Nanos>, Kernel> sums(model.kernels.size());
    for (const KernelRun& run : model.kernel_runs) {
      const InferenceId id = model.executions[run.execution].inference;
      if (!id || !counted.IsSample(model.inferences[id]) || !run.span.Finished()) continue;
      auto& [inference, sum] = sums[run.kernel];
      if (inference && inference != id) add(run.kernel.index, std::exchange(sum, 0));
      inference = id;
      sum = std::min(sum + run.span.duration, kMaxTime);
    }
    for (std::size_t i = 0; i < sums.size(); ++i) {
      if (sums[i].first) add(i, sums[i].second);
    }
  });
  Table<std::optional<double>, Kernel> times;
  for (const Kernel& kernel : model.kernels) {
    const Stats& time = stats[times.size()];
    const std::uint64_t samples =
        kernel.layer ? summary.networks[model.layers[kernel.layer].network].inferences.count : 0;
    std::optional<double>& per_inference = times.emplace_back();
    if (kernel.average) {
      per_inference = kernel.average->per_inference;
    } else if (samples > 0) {
      per_inference = time.count == samples
                          ? time.median
                          : static_cast<double>(time.total) / static_cast<double>(samples);
    }
  }
  return times;
}

}  // namespace inferlap
