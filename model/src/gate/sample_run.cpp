// Reduces a model to the few figures per layer that the gate compares.
#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "gate/robust.hpp"
#include "import/armnn/report/names.hpp"
#include "inferlap/model/gate.hpp"
#include "inferlap/model/stats.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap::gate {
namespace {

constexpr std::size_t kKeptTimes = 201;
// More inferences than this no longer sharpen a run's steady times, so the rest are skipped.
constexpr std::size_t kSteadiedInferences = 1000;

// The times of one layer, and the inferences that they come from.
struct Series {
  std::vector<double> times;
  std::vector<std::uint32_t> inferences;
};

TimeSample SampleTimes(std::vector<double> times) {
  TimeSample sample;
  if (times.empty()) return sample;
  sample.count = times.size();
  sample.median = Quantile(std::span(times), 0.5);
  sample.p90 = Quantile(std::span(times), 0.9);
  sample.p99 = Quantile(std::span(times), 0.99);
  const std::size_t kept = std::min(times.size(), kKeptTimes);
  sample.sorted = EvenQuantiles(std::move(times), kept);
  sample.fastest = sample.sorted.front();
  return sample;
}

// A little below the median, because interruptions only ever add time, and one that comes in step
// with the inferences can hit the same layer in half of them.
double TypicalOf(std::vector<double> values) {
  const auto at = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) * 2 / 5);
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

// Keeps every `step`-th inference, or the first if that leaves none, and takes logarithms.
Series Thinned(const Series& series, std::size_t step) {
  Series thinned;
  for (std::size_t i = 0; i < series.times.size(); ++i) {
    if (i != 0 && series.inferences[i] % step != 0) continue;
    thinned.times.push_back(LogTime(series.times[i]));
    thinned.inferences.push_back(static_cast<std::uint32_t>(series.inferences[i] / step));
  }
  return thinned;
}

// Takes from each inference how much slower than usual its layers were, by and large.
void RemoveSpeed(std::vector<Series>& logs, std::span<const double> weights) {
  struct Votes {
    std::vector<double> slowness;
    std::vector<double> weights;
  };
  std::vector<Votes> votes(kSteadiedInferences + 1);
  for (std::size_t layer = 0; layer < logs.size(); ++layer) {
    const double usual = TypicalOf(logs[layer].times);
    for (std::size_t i = 0; i < logs[layer].times.size(); ++i) {
      Votes& inference = votes[logs[layer].inferences[i]];
      inference.slowness.push_back(logs[layer].times[i] - usual);
      inference.weights.push_back(weights[layer]);
    }
  }
  std::vector<double> slowness(votes.size());
  for (std::size_t i = 0; i < votes.size(); ++i) {
    if (votes[i].weights.empty()) continue;
    slowness[i] = WeightedMedian(votes[i].slowness, votes[i].weights);
  }
  for (Series& series : logs) {
    for (std::size_t i = 0; i < series.times.size(); ++i) {
      series.times[i] -= slowness[series.inferences[i]];
    }
  }
}

// `members` are the positions of layers that ran on one back end, and so share its speed.
void Steady(const std::vector<std::size_t>& members, const std::vector<Series>& series,
            NetworkSample& network) {
  const std::size_t step = network.inference.count / kSteadiedInferences + 1;
  std::vector<Series> logs;
  std::vector<double> usual;
  for (const std::size_t member : members) {
    logs.push_back(Thinned(series[member], step));
    usual.push_back(std::exp(TypicalOf(logs.back().times)));
  }
  const std::vector<double> weights = SpeedWeights(std::move(usual));
  // Twice, because the layers' usual times are only rough while the speed is still in them.
  RemoveSpeed(logs, weights);
  RemoveSpeed(logs, weights);

  constexpr double kMedianToMeanError = 1.2533;
  for (std::size_t i = 0; i < members.size(); ++i) {
    LayerSample& layer = network.layers[members[i]];
    std::vector<double>& times = logs[i].times;
    layer.steady = TypicalOf(times);
    for (double& time : times) time = std::abs(time - layer.steady);
    layer.steady_error = kMedianToMeanError * kMadToDeviation * TypicalOf(times) /
                         std::sqrt(static_cast<double>(times.size()));
  }
}

bool HasKernelCosts(const Model& model, const Network& network) {
  if (model.costs.empty()) return false;
  for (const InferenceId id : network.inferences) {
    for (const Execution& execution : model.ExecutionsOf(model.inferences[id])) {
      if (model.CostOf(execution) != execution.span.duration) return true;
    }
  }
  return false;
}

// Without kernel times, a GPU layer is timed only as far as the queue, and the next layer to need
// its result waits for all that is queued.
void MarkQueueTimes(std::vector<LayerSample>& layers) {
  bool after_gpu = false;
  for (LayerSample& layer : layers) {
    const bool on_gpu = layer.backend == kGpuBackend;
    layer.queue_time = on_gpu || after_gpu;
    after_gpu = on_gpu;
  }
}

using LayerPositions = std::unordered_map<std::uint32_t, std::size_t>;

LayerSample DescribeLayer(const Layer& layer, const LayerPositions& positions) {
  // A made-up name cannot identify a layer: one new layer would renumber all that follow.
  LayerSample sample{.name = DisplayName(layer),
                     .named = report::HasOwnName(layer),
                     .op = layer.op,
                     .backend = layer.backend};
  for (const LayerId input : layer.inputs) {
    const auto found = positions.find(input.index);
    if (found != positions.end()) sample.inputs.push_back(found->second);
  }
  return sample;
}

// Adds each layer's cost in one inference, the `number`-th to be sampled.
void AddCosts(const Model& model, const Inference& inference, std::uint32_t number,
              const LayerPositions& positions, std::vector<Series>& series) {
  for (const Execution& execution : model.ExecutionsOf(inference)) {
    const auto found = positions.find(execution.layer.index);
    if (found == positions.end() || !execution.span.Finished()) continue;
    Series& layer = series[found->second];
    if (layer.inferences.empty() || layer.inferences.back() != number) {
      layer.inferences.push_back(number);
      layer.times.push_back(0);
    }
    layer.times.back() += static_cast<double>(model.CostOf(execution));
  }
}

NetworkSample SampleNetwork(const Model& model, const Network& network, std::uint32_t warmup) {
  LayerPositions positions;
  for (std::size_t i = 0; i < network.layers.size(); ++i) positions[network.layers[i].index] = i;

  std::vector<double> totals;
  std::vector<Series> series(network.layers.size());
  for (const InferenceId id : network.inferences) {
    const Inference& inference = model.inferences[id];
    if (inference.number < warmup || !inference.span.Finished()) continue;
    AddCosts(model, inference, static_cast<std::uint32_t>(totals.size()), positions, series);
    totals.push_back(static_cast<double>(inference.span.duration));
  }

  NetworkSample sample{.name = DisplayName(model, network),
                       .ran = !network.inferences.empty(),
                       .inference = SampleTimes(std::move(totals))};
  std::map<std::string, std::vector<std::size_t>> by_backend;
  for (std::size_t i = 0; i < network.layers.size(); ++i) {
    LayerSample& layer =
        sample.layers.emplace_back(DescribeLayer(model.layers[network.layers[i]], positions));
    layer.time = SampleTimes(series[i].times);
    if (layer.time.count != 0) by_backend[layer.backend].push_back(i);
  }
  for (const auto& [backend, members] : by_backend) Steady(members, series, sample);
  if (!HasKernelCosts(model, network)) MarkQueueTimes(sample.layers);
  return sample;
}

}  // namespace
}  // namespace inferlap::gate

namespace inferlap {

RunSample SampleRun(const Model& model, std::optional<std::uint32_t> warmup) {
  RunSample run{.name = model.name};
  for (const Network& network : model.networks) {
    run.networks.push_back(gate::SampleNetwork(model, network, WarmupOf(model, network, warmup)));
  }
  for (const Process& process : model.processes) {
    run.fallbacks.insert(run.fallbacks.end(), process.fallbacks.begin(), process.fallbacks.end());
  }
  for (const Diagnostic& diagnostic : model.diagnostics) {
    if (InfoOf(diagnostic.problem).loses_data) run.losses.push_back(diagnostic);
  }
  return run;
}

}  // namespace inferlap
