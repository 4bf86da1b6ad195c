#include "gate/figures.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "gate/layer_differences.hpp"
#include "gate/naming.hpp"
#include "gate/numbers.hpp"
#include "support/sorting.hpp"

namespace inferlap::gate {
namespace {

Distribution DistributionOf(const std::vector<const TimeSample*>& runs) {
  Distribution distribution;
  if (runs.empty()) return distribution;
  std::vector<double> p99s;
  std::vector<double> pooled;
  for (const TimeSample* run : runs) {
    distribution.count += run->count;
    distribution.of_averages = distribution.of_averages || run->is_average;
    distribution.run_medians.push_back(run->median);
    p99s.push_back(run->p99);
    pooled.insert(pooled.end(), run->sorted.begin(), run->sorted.end());
  }
  distribution.median = Median(distribution.run_medians);
  distribution.p99 = Median(std::move(p99s));
  if (!pooled.empty()) distribution.quantiles = EvenQuantiles(std::move(pooled), 21);
  return distribution;
}

template <typename Sample>
Difference FiguresOfTime(const Sides<Sample>& samples, bool has_base) {
  Difference time = DistributionsOf(TimesOf(samples));
  if (samples.after.empty()) time.verdict = ChangeVerdict::kRemoved;
  if (samples.before.empty() && has_base) time.verdict = ChangeVerdict::kAdded;
  return time;
}

LayerComparison FiguresOfLayer(const MatchedLayer& samples, bool has_base) {
  const LayerSample& latest = samples.Latest();
  const LayerSample& in_base = samples.before.empty() ? latest : *samples.before.back();
  LayerComparison layer{.name = latest.named || !in_base.named ? latest.name : in_base.name,
                        .op = latest.op.empty() ? in_base.op : latest.op,
                        .time = FiguresOfTime(samples, has_base)};
  if (!samples.before.empty()) layer.backend_before = in_base.backend;
  if (!samples.after.empty()) layer.backend_after = latest.backend;
  layer.moved = !layer.backend_before.empty() && !layer.backend_after.empty() &&
                layer.backend_before != layer.backend_after;
  layer.changes = DifferencesOf(in_base, latest);
  layer.queue_time = HasQueueTimes(samples.before) || HasQueueTimes(samples.after);
  return layer;
}

// Each layer gets the inputs that it had in the last run that tells them.
void ConnectLayers(const MatchedNetwork& matched, std::vector<LayerComparison>& layers) {
  const auto positions = PositionsOfSamples(matched);
  for (const auto* side : {&matched.runs.before, &matched.runs.after}) {
    for (const NetworkSample* run : *side) {
      for (const LayerSample& layer : run->layers) {
        std::vector<std::size_t>& inputs = layers[positions.at(&layer)].inputs;
        if (!layer.inputs.empty()) inputs.clear();
        for (const std::size_t input : layer.inputs) {
          inputs.push_back(positions.at(&run->layers.at(input)));
        }
      }
    }
  }
}

// The time of a layer that runs in only some inferences is spread over all of them.
double TimePerInference(const Distribution& layer, const Distribution& inference) {
  if (layer.count >= inference.count) return layer.median;
  return layer.median * static_cast<double>(layer.count) / static_cast<double>(inference.count);
}

void SetDeltas(NetworkComparison& network) {
  const Difference& inference = network.inference;
  if (inference.before.count == 0 || inference.after.count == 0) return;
  double total = 0;
  for (LayerComparison& layer : network.layers) {
    if (layer.time.before.count == 0 && layer.time.after.count == 0) continue;
    layer.delta = TimePerInference(layer.time.after, inference.after) -
                  TimePerInference(layer.time.before, inference.before);
    total += std::abs(*layer.delta);
  }
  for (LayerComparison& layer : network.layers) {
    if (layer.delta) layer.share = total > 0 ? *layer.delta / total : 0;
  }
}

}  // namespace

Difference DistributionsOf(const Sides<TimeSample>& times) {
  return {.before = DistributionOf(times.before), .after = DistributionOf(times.after)};
}

NetworkComparison CompareFigures(const MatchedNetwork& matched, bool has_base) {
  NetworkComparison network{.name = matched.runs.Latest().name,
                            .inference = FiguresOfTime(matched.runs, has_base)};
  for (const MatchedLayer& samples : matched.layers)
    network.layers.push_back(FiguresOfLayer(samples, has_base));
  NumberRepeatedNames(network.layers);
  ConnectLayers(matched, network.layers);
  SetDeltas(network);
  return network;
}

void RankLayers(NetworkComparison& network) {
  const auto weight = [&](std::size_t i) {
    const LayerComparison& layer = network.layers[i];
    return std::tuple(layer.time.fails, std::abs(layer.delta.value_or(0)), layer.time.after.median);
  };
  network.ranking = SortedPositions(
      network.layers.size(), [&](std::size_t a, std::size_t b) { return weight(a) > weight(b); });
}

}  // namespace inferlap::gate
