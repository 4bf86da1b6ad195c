// Reduces a model to what a store keeps of it.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <filesystem>

#include "gate/numbers.hpp"
#include "history/store/digest.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/history_store.hpp"
#include "inferlap/model/layer_time.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap {
namespace history {
namespace {

TimeBetweenLayers TimeBetween(const Model& model, const Network& network, std::uint32_t warmup,
                              LayerTimes& layer_times, const Table<double, Layer>& averages) {
  std::vector<double> times;
  for (const InferenceId id : network.inferences) {
    const Inference& inference = model.inferences[id];
    if (inference.number < warmup || !inference.span.Finished()) continue;
    double& time = times.emplace_back(static_cast<double>(inference.span.duration));
    for (const auto& layer : layer_times.In(inference)) time -= static_cast<double>(layer.time);
  }
  if (times.empty() && network.average) times.push_back(network.average->per_inference);
  if (times.empty()) return {};
  double averaged = 0;
  for (const LayerId layer : network.layers) averaged += averages[layer];
  return {gate::QuantileOf(times, 0) - averaged, gate::Median(times) - averaged};
}

}  // namespace
}  // namespace history

// The digest is made from the model and not from the sample, so that it depends on neither the
// warm-up nor the gate's method.
std::string DigestOf(const Model& model) {
  history::Digest digest;
  const auto add_average = [&](const std::optional<Average>& average) {
    if (average) digest.Add(std::bit_cast<std::uint64_t>(average->per_inference));
  };
  for (const Network& network : model.networks) add_average(network.average);
  for (const Layer& layer : model.layers) {
    digest.Add(layer.name).Add(layer.backend);
    add_average(layer.average);
  }
  for (const Inference& inference : model.inferences) {
    digest.Add(inference.span.start).Add(inference.span.duration);
  }
  for (const Execution& execution : model.executions) digest.Add(execution.span.duration);
  return digest.Text();
}

RunRecord RecordOf(const Model& model, std::optional<std::uint32_t> warmup) {
  if (!model.why_not_alone.empty()) throw Error(model.name + ' ' + model.why_not_alone);
  RunRecord record{.sample = SampleRun(model, warmup), .digest = DigestOf(model)};
  const auto is_timed = [](const NetworkSample& network) {
    return network.inference.count != 0 ||
           std::any_of(network.layers.begin(), network.layers.end(),
                       [](const LayerSample& layer) { return layer.time.count != 0; });
  };
  if (std::none_of(record.sample.networks.begin(), record.sample.networks.end(), is_timed)) {
    throw Error(
        fmt::format("{}: the profile has no finished inference{}, so there is nothing to store",
                    model.name, warmup ? " after the warm-up" : ""));
  }
  // A store is shared, and the folders of one machine mean nothing to its readers.
  record.sample.name = std::filesystem::path(model.name).filename();
  if (!model.processes.empty()) record.runtime = model.processes.front().runtime;
  LayerTimes layer_times(model);
  const Table<double, Layer> averages = AverageLayerTimes(model);
  for (const Network& network : model.networks) {
    record.between.push_back(history::TimeBetween(model, network, WarmupOf(model, network, warmup),
                                                  layer_times, averages));
  }
  return record;
}

}  // namespace inferlap
