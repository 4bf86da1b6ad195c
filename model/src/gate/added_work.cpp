#include "gate/added_work.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "gate/numbers.hpp"

namespace inferlap::gate {
namespace {

constexpr double kAddedWorkRisk = 0.01;
constexpr double kAddedWorkDeviation = 0.03;

bool IsOnOneSide(const LayerComparison& layer) {
  return layer.time.verdict == ChangeVerdict::kAdded ||
         layer.time.verdict == ChangeVerdict::kRemoved;
}

// Whether its work is set against that of the layers that both builds have alike.
bool IsTraded(const LayerComparison& layer) {
  return IsOnOneSide(layer) || layer.time.verdict == ChangeVerdict::kFaster;
}

// For each run, the logarithm of all layers' time over that of the layers that are not traded. The
// machine's speed cancels in it.
Values WorkOfRuns(const std::vector<const NetworkSample*>& runs,
                  const std::unordered_map<const LayerSample*, const LayerComparison*>& layers) {
  Values work;
  for (const NetworkSample* run : runs) {
    if (run->inference.count == 0) continue;
    double all = 0;
    double kept = 0;
    for (const LayerSample& sample : run->layers) {
      const LayerComparison& layer = *layers.at(&sample);
      if (layer.ignored || layer.queue_time || sample.time.count == 0) continue;
      const double time = std::exp(sample.steady) * static_cast<double>(sample.time.count);
      all += time;
      if (!IsTraded(layer)) kept += time;
    }
    if (kept == 0) return {};
    work.push_back(std::log(all / kept));
  }
  return work;
}

}  // namespace

void AllowForFusion(NetworkComparison& network) {
  std::vector<LayerComparison>& layers = network.layers;
  const auto allow = [&](std::size_t i, double freed) {
    if (i >= layers.size() || freed <= 0 || layers[i].time.before.median <= 0) return;
    if (layers[i].delta.value_or(0) <= 0) return;
    layers[i].time.threshold += freed / layers[i].time.before.median;
    layers[i].takes_over = true;
  };
  for (std::size_t start = 0; start < layers.size(); ++start) {
    std::size_t end = start;
    double freed = 0;
    for (; end < layers.size() && IsOnOneSide(layers[end]); ++end) {
      freed -= layers[end].delta.value_or(0);
    }
    if (start > 0) allow(start - 1, freed);
    allow(end, freed);
    start = end;
  }
}

void JudgeAddedWork(const Lineup& lineup, const Case& inference, NetworkComparison& network) {
  const auto is_added = [](const LayerComparison& layer) {
    return layer.time.verdict == ChangeVerdict::kAdded && layer.time.after.count != 0 &&
           !layer.ignored && !layer.queue_time;
  };
  if (std::none_of(network.layers.begin(), network.layers.end(), is_added)) return;
  std::unordered_map<const LayerSample*, const LayerComparison*> layers;
  for (std::size_t i = 0; i < lineup.tracks.size(); ++i) {
    for (const LayerSample* run : lineup.tracks[i].before) layers[run] = &network.layers[i];
    for (const LayerSample* run : lineup.tracks[i].after) layers[run] = &network.layers[i];
  }
  const Values before = WorkOfRuns(lineup.runs.before, layers);
  const Values after = WorkOfRuns(lineup.runs.after, layers);
  if (before.empty() || after.empty()) return;

  Evidence work = CompareMeans(before, after);
  work.assumed_deviation = kAddedWorkDeviation;
  work.risk = kAddedWorkRisk;
  // New layers often come with faster ones, as in quantising. If all the others got faster, that
  // shows only in the whole inference.
  const Evidence& whole = inference.Deciding();
  if (whole.shift + whole.Radius() < inference.margin) return;
  network.added_work = std::expm1(work.shift);
  if (work.Confirms(inference.margin) <= 0) return;
  for (LayerComparison& layer : network.layers)
    layer.time.fails = layer.time.fails || is_added(layer);
}

}  // namespace inferlap::gate
