// Reduces a model to the few figures per layer that the gate compares.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "gate/machine_speed.hpp"
#include "gate/time_sample.hpp"
#include "inferlap/model/gate.hpp"
#include "inferlap/model/layer_time.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap::gate {
namespace {

constexpr std::size_t kKeptTimes = 201;
// More inferences than this do not make a run's usual times any surer, so the rest are skipped.
constexpr std::size_t kMostInferencesUsed = 1000;
// These quantiles are a layer's usual time and its slow time. The usual one is below the median,
// because interruptions only ever add time, and can hit the same layer in half of the inferences.
constexpr double kUsual = 0.25;
constexpr double kSlow = 0.8;

TimeSample SampleTimes(Values times) {
  TimeSample sample;
  if (times.empty()) return sample;
  sample.count = times.size();
  sample.median = Median(times);
  sample.p90 = QuantileOf(times, 0.9);
  sample.p99 = QuantileOf(times, 0.99);
  const std::size_t kept = std::min(times.size(), kKeptTimes);
  sample.sorted = EvenQuantiles(std::move(times), kept);
  sample.fastest = sample.sorted.front();
  return sample;
}

// The kept times are spaced by the golden ratio, so that they cannot coincide with something that
// happens in every n-th inference.
Values ThinnedLogs(const Values& times) {
  if (times.size() <= kMostInferencesUsed) return Each(times, LogTime);
  Values logs(kMostInferencesUsed);
  for (std::size_t i = 0; i < logs.size(); ++i) {
    const double place = std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0);
    logs[i] = LogTime(times[static_cast<std::size_t>(place * static_cast<double>(times.size()))]);
  }
  return logs;
}

void SetUsualTime(const Values& logs, LayerSample& layer) {
  layer.steady = QuantileOf(logs, kUsual);
  layer.slow_excess = QuantileOf(logs, kSlow) - layer.steady;
  // The further apart the times around a quantile lie, the less sure it is.
  const double width = QuantileOf(logs, kUsual + 0.15) - QuantileOf(logs, kUsual - 0.15);
  layer.steady_error = 2 * width / std::sqrt(static_cast<double>(logs.size()));
}

// The layers that ran in every inference on one back end share its speed from moment to moment.
void SetUsualTimes(const std::vector<Values>& times, NetworkSample& network) {
  std::map<std::string_view, std::vector<std::size_t>> by_backend;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (times[i].empty()) continue;
    if (times[i].size() == network.inference.count && !network.layers[i].queue_time) {
      by_backend[network.layers[i].backend].push_back(i);
    } else {
      SetUsualTime(ThinnedLogs(times[i]), network.layers[i]);
    }
  }
  for (const auto& [backend, members] : by_backend) {
    std::vector<Values> logs;
    for (const std::size_t i : members) logs.push_back(ThinnedLogs(times[i]));
    const auto usual = [](const Values& layer) { return std::exp(QuantileOf(layer, kUsual)); };
    if (members.size() >= kFewestPeers) RemoveSpeed(logs, SpeedLayers(Each(logs, usual)), kUsual);
    for (std::size_t i = 0; i < members.size(); ++i)
      SetUsualTime(logs[i], network.layers[members[i]]);
  }
}

class Sampler {
 public:
  explicit Sampler(const Model& model)
      : model_(model),
        layer_times_(model),
        averages_(AverageLayerTimes(model)),
        meanings_(TimeMeanings(model)),
        positions_(model.layers.size()),
        kernels_(model.layers.size()) {
    for (const Kernel& kernel : model.kernels) {
      if (kernel.layer) kernels_[kernel.layer].insert(DisplayName(kernel));
    }
  }

  NetworkSample Sample(const Network& network, std::uint32_t warmup) {
    NetworkSample sample{.name = DisplayName(model_, network),
                         .ran = !network.inferences.empty() || network.average.has_value()};
    for (std::size_t i = 0; i < network.layers.size(); ++i) positions_[network.layers[i]] = i;
    for (const LayerId id : network.layers) sample.layers.push_back(SampleLayer(id));
    if (network.first_inference) {
      sample.first_inference = SingleTime(static_cast<double>(*network.first_inference));
    }
    if (network.average)
      sample.inference =
          AverageTime(network.average->per_inference, network.average->count.value_or(1));
    if (!network.inferences.empty()) AddInferences(network, warmup, sample);
    for (const LayerId id : network.layers) {
      if (!model_.layers[id].average) continue;
      LayerSample& layer = sample.layers[positions_[id]];
      layer.time = AverageTime(averages_[id], sample.inference.count);
      layer.steady = LogTime(averages_[id]);
    }
    return sample;
  }

 private:
  [[nodiscard]] LayerSample SampleLayer(LayerId id) const {
    const Layer& layer = model_.layers[id];
    LayerSample sample{.name = DisplayName(layer),
                       .named = !layer.name.empty() && !layer.name_is_generated,
                       .op = layer.op,
                       .backend = layer.backend,
                       .queue_time = meanings_[id] == TimeMeaning::kQueueing ||
                                     meanings_[id] == TimeMeaning::kWaiting,
                       .stable_name = model_.runtime->stable_name(layer),
                       .facts = model_.FactsOf(layer),
                       .kernels = fmt::format("{}", fmt::join(kernels_[id], ", ")),
                       .short_backend = std::string(model_.runtime->ShortBackend(layer.backend))};
    for (const LayerId input : layer.inputs) {
      if (model_.layers[input].network == layer.network) sample.inputs.push_back(positions_[input]);
    }
    std::vector<std::string_view> shapes;
    std::set<std::string_view> types;
    for (const TensorDescription& tensor : layer.tensors) {
      if (!tensor.shape.empty()) shapes.push_back(tensor.shape);
      if (!tensor.data_type.empty()) types.insert(tensor.data_type);
    }
    sample.shapes = fmt::format("{}", fmt::join(shapes, " "));
    sample.data_types = fmt::format("{}", fmt::join(types, ", "));
    return sample;
  }

  void AddInferences(const Network& network, std::uint32_t warmup, NetworkSample& sample) {
    Values totals;
    std::vector<Values> times(network.layers.size());
    for (const InferenceId id : network.inferences) {
      const Inference& inference = model_.inferences[id];
      if (!inference.span.Finished()) continue;
      const auto duration = static_cast<double>(inference.span.duration);
      if (inference.number == 0 && !network.first_inference && !network.warmed_up)
        sample.first_inference = SingleTime(duration);
      if (inference.number < warmup) continue;
      totals.push_back(duration);
      for (const LayerTimes::Entry& entry : layer_times_.In(inference)) {
        if (model_.layers[entry.layer].network != inference.network) continue;
        times[positions_[entry.layer]].push_back(static_cast<double>(entry.time));
      }
    }
    sample.inference = SampleTimes(std::move(totals));
    SetUsualTimes(times, sample);
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (!times[i].empty()) sample.layers[i].time = SampleTimes(std::move(times[i]));
    }
  }

  const Model& model_;
  LayerTimes layer_times_;
  Table<double, Layer> averages_;
  Table<TimeMeaning, Layer> meanings_;
  Table<std::size_t, Layer> positions_;  // Each layer's position in its own network.
  Table<std::set<std::string_view>, Layer> kernels_;
};

}  // namespace
}  // namespace inferlap::gate

namespace inferlap {

RunSample SampleRun(const Model& model, std::optional<std::uint32_t> warmup) {
  RunSample run{.name = model.name};
  gate::Sampler sampler(model);
  for (const Network& network : model.networks) {
    run.networks.push_back(sampler.Sample(network, WarmupOf(model, network, warmup)));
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
