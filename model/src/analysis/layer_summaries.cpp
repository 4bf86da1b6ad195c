#include "analysis/layer_summaries.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "analysis/buckets.hpp"
#include "analysis/kernel_sums.hpp"
#include "support/pages.hpp"
#include "support/sorting.hpp"

namespace inferlap {
namespace {

std::span<const Execution> HalfOfExecutions(const Model& model, std::size_t half) {
  return HalfOf(std::span(model.executions), half, [](const Execution& e) { return e.inference; });
}

// How often a layer ran, leaving out the warm-up. Each execution is in one of the three counts.
struct LayerCount {
  std::uint32_t samples = 0;  // Its first executions in the inferences that are samples.
  std::uint32_t repeats = 0;  // Its further executions in those.
  std::uint32_t others = 0;   // Its executions in unfinished inferences, or in none.
  InferenceId last_sample;

  [[nodiscard]] std::size_t Executions() const { return std::size_t{samples} + repeats + others; }
};

struct LayerCounts {
  Table<LayerCount, Layer> of_layer;
  BucketSizes executions_by_half;
};

LayerCounts CountExecutions(const Model& model, const Counted& counted) {
  std::array<Table<LayerCount, Layer>, 2> halves;
  InHalves(model.executions.size(), [&](std::size_t half) {
    Table<LayerCount, Layer> counts(model.layers.size());
    for (const Execution& execution : HalfOfExecutions(model, half)) {
      if (!counted(execution)) continue;
      LayerCount& count = counts[execution.layer];
      if (!counted.IsSample(execution.inference)) {
        ++count.others;
      } else if (std::exchange(count.last_sample, execution.inference) == execution.inference) {
        ++count.repeats;
      } else {
        ++count.samples;
      }
    }
    halves.at(half) = std::move(counts);
  });
  LayerCounts counts;
  for (std::size_t i = 0; i < model.layers.size(); ++i) {
    const auto [a, b] = std::pair(halves[0][i], halves[1][i]);
    counts.of_layer.Add({a.samples + b.samples, a.repeats + b.repeats, a.others + b.others});
    counts.executions_by_half[0].push_back(a.Executions());
    counts.executions_by_half[1].push_back(b.Executions());
  }
  return counts;
}

// The figures of every layer that are measured, rather than derived from other figures.
class LayerStatistics {
 public:
  LayerStatistics(const Model& model, const Counted& counted)
      : model_(model),
        counted_(counted),
        counts_(CountExecutions(model, counted)),
        wall_(OfExecutions([](const Execution& e) { return e.span.duration; })),
        kernels_(OfKernels()),
        meanings_(TimeMeanings(model)) {
    if (!model.costs.empty()) {
      costs_ = OfExecutions([&](const Execution& e) { return model.CostOf(e); });
    }
    AddTimes();
    AddFirstTimes();
    AddSelfTimes();
  }

  [[nodiscard]] LayerSummary Of(LayerId layer) const {
    const LayerCount& count = counts_.of_layer[layer];
    const Stats& cost = (costs_.empty() ? wall_ : costs_)[layer.index];
    return {.layer = layer,
            .wall = wall_[layer.index],
            .cost = cost,
            .kernels = kernels_[layer.index],
            .first = firsts_[layer],
            .time = RunsOncePerSample(count) ? cost : times_[layer.index],
            .executions = count.samples + count.repeats,
            .self = selves_[layer],
            .meaning = meanings_[layer]};
  }

 private:
  // Most layers run once in an inference, so their time in it is the cost of one execution.
  static bool RunsOncePerSample(const LayerCount& count) {
    return count.repeats == 0 && count.others == 0;
  }

  template <typename ValueOf>
  [[nodiscard]] std::vector<Stats> OfExecutions(ValueOf value_of) const {
    return StatsByBucket(counts_.executions_by_half, model_.executions.size(),
                         [&](std::size_t half, auto add) {
                           for (const Execution& execution : HalfOfExecutions(model_, half)) {
                             if (counted_(execution))
                               add(execution.layer.index, value_of(execution));
                           }
                         });
  }

  [[nodiscard]] std::vector<Stats> OfKernels() const {
    const auto feed = [&](std::size_t half, auto add) {
      SumNeighbours(
          model_.kernel_runs, half, [](const KernelRun& run) { return run.execution; },
          [&](ExecutionId id, Nanos sum) {
            if (counted_(model_.executions[id])) add(model_.executions[id].layer.index, sum);
          });
    };
    return StatsByBucket(model_.layers.size(), model_.kernel_runs.size(), feed);
  }

  void AddTimes() {
    if (std::ranges::all_of(counts_.of_layer, RunsOncePerSample)) return;
    const auto feed = [&](std::size_t half, auto add) {
      LayerTimes times(model_);
      for (const Inference& inference : HalfOf(std::span(model_.inferences), half)) {
        if (!counted_.IsSample(model_.inferences.IdOf(inference))) continue;
        for (const LayerTimes::Entry& entry : times.In(inference)) {
          if (!RunsOncePerSample(counts_.of_layer[entry.layer])) add(entry.layer.index, entry.time);
        }
      }
    };
    times_ = StatsByBucket(model_.layers.size(), model_.executions.size(), feed);
  }

  void AddFirstTimes() {
    firsts_.resize(model_.layers.size());
    LayerTimes times(model_);
    for (const Network& network : model_.networks) {
      if (network.inferences.empty()) continue;
      const Inference& first = model_.inferences[network.inferences.front()];
      if (first.number != 0) continue;
      for (const LayerTimes::Entry& entry : times.In(first)) firsts_[entry.layer] = entry.time;
    }
  }

  void AddSelfTimes() {
    for (const Layer& layer : model_.layers) {
      const Nanos total = wall_[selves_.size()].total;
      selves_.Add(total);
      if (layer.parent) selves_[layer.parent] -= std::min(selves_[layer.parent], total);
    }
  }

  const Model& model_;
  const Counted& counted_;
  LayerCounts counts_;
  std::vector<Stats> wall_;
  std::vector<Stats> kernels_;
  std::vector<Stats> costs_;  // Empty where every execution costs its wall time.
  std::vector<Stats> times_;  // Empty where every layer runs once in each sample.
  Table<std::optional<Nanos>, Layer> firsts_;
  Table<Nanos, Layer> selves_;
  Table<TimeMeaning, Layer> meanings_;
};

// Executions of which the input does not tell the layer, or the inference.
struct UnplacedExecutions {
  Table<double, Network> cost_of_no_layer;
  Table<std::uint64_t, Layer> of_no_inference;
};

UnplacedExecutions FindUnplacedExecutions(const Model& model, const Counted& counted) {
  UnplacedExecutions unplaced{Table<double, Network>(model.networks.size()),
                              Table<std::uint64_t, Layer>(model.layers.size())};
  if (model.diagnostics.empty()) return unplaced;
  for (const Execution& execution : model.executions) {
    if (!execution.span.Finished()) continue;
    if (execution.layer && !execution.inference) ++unplaced.of_no_inference[execution.layer];
    if (execution.layer || !counted.IsSample(execution.inference)) continue;
    const NetworkId network = model.inferences[execution.inference].network;
    unplaced.cost_of_no_layer[network] += static_cast<double>(model.CostOf(execution));
  }
  return unplaced;
}

// It takes the median where it can, so that one interruption by the scheduler does not make a layer
// costly.
void SetTimePerInference(LayerSummary& row, const NetworkSummary& network, std::uint64_t unplaced,
                         bool lost_data) {
  const std::uint64_t samples = network.inferences.count;
  if (samples == 0 || (row.cost.count == 0 && !row.first)) return;
  // Where records are missing, a layer that seems to skip a few inferences ran in them too.
  const bool has_gaps = lost_data || unplaced > 0;
  if (row.time.count == samples || (has_gaps && 2 * row.time.count > samples)) {
    row.per_inference = row.time.median;
    row.calls = static_cast<double>(row.executions) / static_cast<double>(row.time.count);
  } else if (unplaced > 0) {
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
  network.basis_of_shares = total;
  for (std::size_t i = 0; i < times.size(); ++i) {
    network.layers[i].share = total > 0 ? times[i] / total : 0;
  }
  network.ranking = SortedPositions(
      times.size(), [&](std::size_t a, std::size_t b) { return times[a] > times[b]; });
}

}  // namespace

void SummarizeLayers(const Model& model, const Counted& counted, Summary& summary) {
  const LayerStatistics statistics(model, counted);
  const UnplacedExecutions unplaced = FindUnplacedExecutions(model, counted);
  const Table<double, Layer> averages = AverageLayerTimes(model);
  const bool lost_data = model.LostData();
  for (NetworkSummary& network : summary.networks) {
    ReserveMore(network.layers, model.networks[network.network].layers.size());
    for (const LayerId id : model.networks[network.network].layers) {
      LayerSummary& row = network.layers.emplace_back(statistics.Of(id));
      if (const std::optional<Average>& average = model.layers[id].average) {
        SetAverage(row, *average, averages[id]);
      } else {
        SetTimePerInference(row, network, unplaced.of_no_inference[id], lost_data);
      }
      network.layers_time += row.per_inference.value_or(0);
    }
    RankLayers(network, unplaced.cost_of_no_layer[network.network],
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
      if (!counted.IsSample(id) || !run.span.Finished()) continue;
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
