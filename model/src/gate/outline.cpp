#include "gate/outline.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>
#include <tuple>
#include <unordered_map>

#include "gate/robust.hpp"

namespace inferlap::gate {
namespace {

Distribution DistributionOf(const std::vector<const TimeSample*>& runs) {
  Distribution distribution;
  if (runs.empty()) return distribution;
  std::vector<double> p99s;
  std::vector<double> pooled;
  for (const TimeSample* run : runs) {
    distribution.count += run->count;
    distribution.run_medians.push_back(run->median);
    p99s.push_back(run->p99);
    pooled.insert(pooled.end(), run->sorted.begin(), run->sorted.end());
  }
  distribution.median = Median(distribution.run_medians);
  distribution.p99 = Median(std::move(p99s));
  distribution.quantiles = EvenQuantiles(std::move(pooled), 21);
  return distribution;
}

Difference Unjudged(const Sides<TimeSample>& times) {
  return {.before = DistributionOf(times.before), .after = DistributionOf(times.after)};
}

bool IsAccelerated(std::string_view backend) {
  return !backend.empty() && backend != kReferenceBackend;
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

// A layer that is new to an accelerated network and lands on CpuRef has fallen back too.
void FindFallbacks(std::vector<LayerComparison>& layers) {
  const bool accelerated = std::any_of(layers.begin(), layers.end(), [](const auto& layer) {
    return IsAccelerated(layer.backend_before);
  });
  for (LayerComparison& layer : layers) {
    layer.fell_back = layer.backend_after == kReferenceBackend &&
                      (layer.moved || (accelerated && layer.time.verdict == ChangeVerdict::kAdded));
  }
}

std::optional<double> DeltaOf(const Difference& time) {
  if (time.change) return time.before.median * *time.change;
  if (time.verdict == ChangeVerdict::kAdded && time.after.count != 0) return time.after.median;
  if (time.verdict == ChangeVerdict::kRemoved && time.before.count != 0) return -time.before.median;
  return std::nullopt;
}

}  // namespace

NetworkComparison OutlineOf(const Lineup& lineup, bool has_base) {
  NetworkComparison network{.name = lineup.runs.Latest().name,
                            .inference = Unjudged(TimesOf(lineup.runs))};
  if (lineup.runs.after.empty()) network.inference.verdict = ChangeVerdict::kRemoved;
  if (lineup.runs.before.empty() && has_base) network.inference.verdict = ChangeVerdict::kAdded;
  for (const Track& track : lineup.tracks) network.layers.push_back(OutlineLayer(track, has_base));
  NumberRepeatedNames(network.layers);
  ConnectLayers(lineup, network.layers);
  FindFallbacks(network.layers);
  return network;
}

void RankLayers(NetworkComparison& network) {
  double total = 0;
  for (LayerComparison& layer : network.layers) {
    layer.delta = DeltaOf(layer.time);
    total += std::abs(layer.delta.value_or(0));
  }
  for (LayerComparison& layer : network.layers) {
    if (layer.delta) layer.share = total > 0 ? *layer.delta / total : 0;
  }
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
