#include "gate/outline.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>
#include <tuple>
#include <unordered_map>

#include "gate/matching.hpp"
#include "gate/numbers.hpp"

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

// Only what both sides tell can have changed.
std::vector<LayerChange> ChangesOf(const LayerSample& before, const LayerSample& after) {
  std::vector<LayerChange> changes;
  const auto differ = [](std::string_view a, std::string_view b) {
    return !a.empty() && !b.empty() && a != b;
  };
  const LayerKey old_key = KeyOf(before);
  const LayerKey new_key = KeyOf(after);
  if (differ(old_key.name, new_key.name)) changes.push_back({"name", before.name, after.name});
  if (differ(old_key.op, new_key.op)) changes.push_back({"operator", before.op, after.op});
  for (const auto& [what, part] :
       {std::pair("back end", &LayerSample::backend), std::pair("shapes", &LayerSample::shapes),
        std::pair("type", &LayerSample::data_types), std::pair("kernels", &LayerSample::kernels)}) {
    if (differ(before.*part, after.*part)) changes.push_back({what, before.*part, after.*part});
  }
  return changes;
}

LayerComparison OutlineLayer(const Track& track, bool has_base) {
  const LayerSample& latest = track.Latest();
  const LayerSample& earliest = track.before.empty() ? latest : *track.before.back();
  LayerComparison layer{.name = latest.named || !earliest.named ? latest.name : earliest.name,
                        .op = latest.op.empty() ? earliest.op : latest.op,
                        .time = Unjudged(TimesOf(track))};
  if (!track.before.empty()) layer.backend_before = earliest.backend;
  if (!track.after.empty()) layer.backend_after = latest.backend;
  if (track.after.empty()) layer.time.verdict = ChangeVerdict::kRemoved;
  if (track.before.empty() && has_base) layer.time.verdict = ChangeVerdict::kAdded;
  layer.moved = !layer.backend_before.empty() && !layer.backend_after.empty() &&
                layer.backend_before != layer.backend_after;
  layer.changes = ChangesOf(earliest, latest);
  layer.queue_time = HasQueueTimes(track.before) || HasQueueTimes(track.after);
  return layer;
}

void NumberRepeatedNames(std::vector<LayerComparison>& layers) {
  std::unordered_map<std::string_view, std::uint32_t> counts;
  for (LayerComparison& layer : layers) layer.occurrence = ++counts[layer.name];
  for (LayerComparison& layer : layers) {
    if (counts[layer.name] == 1) layer.occurrence = 0;
  }
}

// A layer has the inputs that it had in the latest run with it.
void ConnectLayers(const Lineup& lineup, std::vector<LayerComparison>& layers) {
  std::unordered_map<const LayerSample*, std::size_t> tracks;
  for (std::size_t i = 0; i < lineup.tracks.size(); ++i) {
    for (const LayerSample* layer : lineup.tracks[i].before) tracks[layer] = i;
    for (const LayerSample* layer : lineup.tracks[i].after) tracks[layer] = i;
  }
  for (const auto* side : {&lineup.runs.before, &lineup.runs.after}) {
    for (const NetworkSample* run : *side) {
      for (const LayerSample& layer : run->layers) {
        std::vector<std::size_t>& inputs = layers[tracks.at(&layer)].inputs;
        if (!layer.inputs.empty()) inputs.clear();
        for (const std::size_t input : layer.inputs) {
          inputs.push_back(tracks.at(&run->layers.at(input)));
        }
      }
    }
  }
}

// A layer that runs in only some inferences counts for that part.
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

TimeSample SingleTime(double time) {
  return {.count = 1, .fastest = time, .median = time, .p90 = time, .p99 = time, .sorted = {time}};
}

Difference Unjudged(const Sides<TimeSample>& times) {
  return {.before = DistributionOf(times.before), .after = DistributionOf(times.after)};
}

NetworkComparison OutlineOf(const Lineup& lineup, bool has_base) {
  NetworkComparison network{.name = lineup.runs.Latest().name,
                            .inference = Unjudged(TimesOf(lineup.runs))};
  if (lineup.runs.after.empty()) network.inference.verdict = ChangeVerdict::kRemoved;
  if (lineup.runs.before.empty() && has_base) network.inference.verdict = ChangeVerdict::kAdded;
  for (const Track& track : lineup.tracks) network.layers.push_back(OutlineLayer(track, has_base));
  NumberRepeatedNames(network.layers);
  ConnectLayers(lineup, network.layers);
  SetDeltas(network);
  return network;
}

void RankLayers(NetworkComparison& network) {
  const auto weight = [&](std::size_t i) {
    const LayerComparison& layer = network.layers[i];
    return std::tuple(layer.time.fails, std::abs(layer.delta.value_or(0)), layer.time.after.median);
  };
  network.ranking.resize(network.layers.size());
  std::iota(network.ranking.begin(), network.ranking.end(), std::size_t{0});
  std::stable_sort(network.ranking.begin(), network.ranking.end(),
                   [&](std::size_t a, std::size_t b) { return weight(a) > weight(b); });
}

}  // namespace inferlap::gate
