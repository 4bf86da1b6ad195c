#include "gate/added_work.hpp"

#include <algorithm>
#include <cmath>

#include "gate/numbers.hpp"

namespace inferlap::gate {
namespace {

// The values of Estimate::risk and Estimate::assumed_deviation for added work.
constexpr double kAddedWorkRisk = 0.01;
constexpr double kAddedWorkDeviation = 0.03;

bool IsOnOneSide(const LayerComparison& layer) {
  return layer.time.verdict == ChangeVerdict::kAdded ||
         layer.time.verdict == ChangeVerdict::kRemoved;
}

// Whether the layer adds or saves work. The other layers are the measure of how much that is.
bool ChangesTheWork(const LayerComparison& layer) {
  return IsOnOneSide(layer) || layer.time.verdict == ChangeVerdict::kFaster;
}

// Returns, for each run, the logarithm of the time of all layers over the time of those that do not
// change the work. The machine's speed cancels out in this ratio.
Values WorkOfRuns(const std::vector<const NetworkSample*>& runs, const MatchedNetwork& matched,
                  const NetworkComparison& network) {
  const auto positions = PositionsOfSamples(matched);
  Values work;
  for (const NetworkSample* run : runs) {
    if (run->inference.count == 0) continue;
    double all = 0;
    double kept = 0;
    for (const LayerSample& sample : run->layers) {
      const LayerComparison& layer = network.layers[positions.at(&sample)];
      if (layer.ignored || layer.queue_time || sample.time.count == 0) continue;
      const double time = std::exp(sample.steady) * static_cast<double>(sample.time.count);
      all += time;
      if (!ChangesTheWork(layer)) kept += time;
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

void JudgeAddedWork(const MatchedNetwork& matched, const TimeTest& inference,
                    NetworkComparison& network) {
  const auto is_added = [](const LayerComparison& layer) {
    return layer.time.verdict == ChangeVerdict::kAdded && layer.time.after.count != 0 &&
           !layer.ignored && !layer.queue_time;
  };
  if (std::none_of(network.layers.begin(), network.layers.end(), is_added)) return;
  const Values before = WorkOfRuns(matched.runs.before, matched, network);
  const Values after = WorkOfRuns(matched.runs.after, matched, network);
  if (before.empty() || after.empty()) return;

  Estimate work = CompareMeans(before, after);
  work.assumed_deviation = kAddedWorkDeviation;
  work.risk = kAddedWorkRisk;
  // New layers often make the others faster, as when a model is quantised. If all the others got
  // faster alike, only the whole inference shows it.
  const Estimate& whole = inference.Deciding();
  if (whole.shift + whole.IntervalRadius() < inference.margin) return;
  network.added_work = std::expm1(work.shift);
  if (work.Confirms(inference.margin) <= 0) return;
  for (LayerComparison& layer : network.layers)
    layer.time.fails = layer.time.fails || is_added(layer);
}

}  // namespace inferlap::gate
