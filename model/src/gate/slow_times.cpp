#include "gate/slow_times.hpp"

#include <algorithm>
#include <cmath>

#include "gate/machine_speed.hpp"

namespace inferlap::gate {
namespace {

// The risk of a false alarm over all layers.
constexpr double kSlowTimesRisk = 0.01;
// The deviation between runs that is assumed until the runs show it.
constexpr double kSlowTimesDeviation = 0.3;
// A run with fewer inferences than this has no slow times to speak of.
constexpr std::uint64_t kSlowTimesInferences = 9;

bool ShowsSlowTimes(const std::vector<const NetworkSample*>& runs) {
  const auto is_short = [](const NetworkSample* run) {
    return run->inference.count < kSlowTimesInferences || run->inference.is_average;
  };
  return runs.size() >= kRunsToSpotOutlier && std::ranges::none_of(runs, is_short);
}

// On a busy machine, any layer may be interrupted often enough to have slow times. This leaves out
// the runs in which that happened to a fifth of the speed layers, if each side has enough others.
void KeepCalmRuns(std::vector<Values>& before, std::vector<Values>& after,
                  std::span<const std::size_t> speed_peers) {
  const auto calm_runs = [&](const std::vector<Values>& layers) {
    std::vector<std::size_t> runs;
    for (std::size_t run = 0; run < layers.front().size(); ++run) {
      const Values excess = Each(speed_peers, [&](std::size_t i) { return layers[i][run]; });
      if (QuantileOf(excess, 0.8) < std::log(1.5)) runs.push_back(run);
    }
    return runs;
  };
  const auto keep = [](std::vector<Values>& layers, const std::vector<std::size_t>& runs) {
    for (Values& layer : layers) layer = Each(runs, [&](std::size_t run) { return layer[run]; });
  };
  const std::vector<std::size_t> calm_before = calm_runs(before);
  const std::vector<std::size_t> calm_after = calm_runs(after);
  if (std::min(calm_before.size(), calm_after.size()) < kRunsToSpotOutlier) return;
  keep(before, calm_before);
  keep(after, calm_after);
}

}  // namespace

std::vector<Estimate> SlowTimeEstimates(const MatchedNetwork& matched,
                                        std::span<const std::size_t> peers,
                                        std::span<const std::size_t> speed_peers,
                                        std::span<const double> usual_shifts,
                                        std::size_t tested_layers) {
  if (!ShowsSlowTimes(matched.runs.before) || !ShowsSlowTimes(matched.runs.after)) return {};
  std::vector<Values> before;
  std::vector<Values> after;
  for (const std::size_t i : peers) {
    before.push_back(Each(matched.layers[i].before, &LayerSample::slow_excess));
    after.push_back(Each(matched.layers[i].after, &LayerSample::slow_excess));
  }
  KeepCalmRuns(before, after, speed_peers);
  std::vector<Estimate> all(peers.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = CompareMeans(before[i], after[i]);

  const double widening = Median(Each(speed_peers, [&](std::size_t i) { return all[i].shift; }));
  const double variance = Median(Each(speed_peers, [&](std::size_t i) { return all[i].variance; }));
  for (std::size_t i = 0; i < all.size(); ++i) {
    Estimate& slow = all[i];
    slow.basis = Basis::kSlowTimes;
    // The distance also grows if the usual time gets shorter, and a busier machine widens it in all
    // layers. Neither of those is a slowdown.
    slow.shift += std::min(usual_shifts[i], 0.0) - std::max(widening, 0.0);
    slow.RaiseDeviationTo(std::sqrt(variance));
    slow.assumed_deviation = kSlowTimesDeviation;
    slow.risk = kSlowTimesRisk / static_cast<double>(tested_layers);
  }
  return all;
}

}  // namespace inferlap::gate
