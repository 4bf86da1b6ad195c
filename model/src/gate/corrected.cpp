#include "gate/corrected.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gate/measured.hpp"
#include "gate/robust.hpp"

namespace inferlap::gate {
namespace {

// The risk of an alarm over all layers, were each exactly at its threshold. That can be generous,
// because the risk for layers that did not change at all has its own bound, whatever the threshold.
constexpr double kAtThresholdAlpha = 0.2;
constexpr double kUnchangedAlpha = 0.01;
// The deviation between long runs of a long layer, to assume until the runs show their own.
constexpr double kSteadyDeviation = 0.025;
// What the peers' variance is worth in estimating one layer's.
constexpr double kPeerFreedom = 8;
// Layers that moved together are a camp if they have this much of the weight.
constexpr double kCampWeight = 0.2;

using Row = std::vector<double>;  // A value per peer.

// One build's runs, brought to one speed.
struct SideProfile {
  std::size_t runs = 0;
  double inferences = 0;  // In its shortest run.
  Row mean;
  Row scatter;
  Row inner_variance;  // What the scatter within runs alone would give between them.
  Row speeds;          // Per run: the shift that was taken out.
};

Row ColumnOf(const std::vector<Row>& rows, std::size_t column) {
  Row values;
  values.reserve(rows.size());
  for (const Row& row : rows) values.push_back(row[column]);
  return values;
}

Row Minus(Row a, const Row& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] -= b[i];
  return a;
}

// Shifts each run so that its layers lie, by and large, on their medians over the runs.
Row AlignRuns(std::vector<Row>& runs, const Row& weights) {
  Row speeds(runs.size());
  Row centre = runs.front();
  for (int pass = 0; pass < 3; ++pass) {
    for (std::size_t run = 0; run < runs.size(); ++run) {
      const double speed = WeightedMedian(Minus(runs[run], centre), weights);
      for (double& value : runs[run]) value -= speed;
      speeds[run] += speed;
    }
    for (std::size_t peer = 0; peer < centre.size(); ++peer) {
      centre[peer] = Median(ColumnOf(runs, peer));
    }
  }
  return speeds;
}

// In a short run, the scheduler may interrupt the same layer in every inference. Where most runs
// agree and the others took over three times as long, those others are left out. Less will not do:
// short layers flip between two speeds that are twice apart, and that is variance to be counted.
Row Uninterrupted(const Row& values) {
  constexpr double kInterruption = 1.2;
  const double limit = *std::min_element(values.begin(), values.end()) + kInterruption;
  Row kept = values;
  std::erase_if(kept, [&](double value) { return value > limit; });
  return 2 * kept.size() > values.size() ? kept : values;
}

SideProfile ProfileOf(const std::vector<const Track*>& peers,
                      std::vector<const LayerSample*> Track::*side, const Row& weights) {
  SideProfile profile{.inferences = HUGE_VAL};
  std::vector<Row> runs;
  for (const Track* peer : peers) {
    Row inner;
    for (const LayerSample* layer : peer->*side) {
      if (layer->time.count == 0) continue;
      if (inner.size() == runs.size()) runs.emplace_back();
      runs[inner.size()].push_back(layer->steady);
      inner.push_back(layer->steady_error * layer->steady_error);
      profile.inferences = std::min(profile.inferences, static_cast<double>(layer->time.count));
    }
    profile.inner_variance.push_back(Median(inner));
  }
  profile.runs = runs.size();
  profile.speeds = AlignRuns(runs, weights);
  for (std::size_t peer = 0; peer < peers.size(); ++peer) {
    const Row values = Uninterrupted(ColumnOf(runs, peer));
    profile.mean.push_back(Mean(values) + Mean(profile.speeds));
    // Fewer values make a less certain mean, so their scatter counts for more.
    const double thinning = static_cast<double>(runs.size()) / static_cast<double>(values.size());
    profile.scatter.push_back(Scatter(values) * thinning * thinning);
  }
  return profile;
}

// The middle of the layers that lie more than `gap` from `centre` on the heavier side, if they
// are a camp; else `centre`.
double OtherCamp(const Row& shifts, const Row& weights, double centre, double gap) {
  double camp = centre;
  double heaviest = kCampWeight * std::accumulate(weights.begin(), weights.end(), 0.0);
  for (const double direction : {1.0, -1.0}) {
    Row members = weights;
    for (std::size_t i = 0; i < shifts.size(); ++i) {
      if (direction * (shifts[i] - centre) <= gap) members[i] = 0;
    }
    const double weight = std::accumulate(members.begin(), members.end(), 0.0);
    if (weight <= heaviest) continue;
    heaviest = weight;
    camp = WeightedMedian(shifts, members);
  }
  return camp;
}

// When every convolution gets faster, they may be most of the time, and the rest must not be
// called slower. So the unchanged camp is the one with most of the layers, unless the machine was
// steady enough to show that it is the other.
double UnchangedCamp(double a, double b, const Row& shifts, double speed_error) {
  constexpr double kMajorityBonus = 4;  // As much as two standard errors.
  const double majority = Median(shifts);
  const auto doubt = [&](double camp, double other) {
    const bool has_majority = std::abs(camp - majority) <= std::abs(other - majority);
    return std::pow(camp / speed_error, 2) - (has_majority ? kMajorityBonus : 0);
  };
  return doubt(a, b) <= doubt(b, a) ? a : b;
}

double SpeedError(const SideProfile& before, const SideProfile& after, RunCounts counts) {
  const double scatter = Scatter(before.speeds) + Scatter(after.speeds);
  const Evidence speed{.runs = counts,
                       .noise = {.variance = scatter / std::max(counts.Freedom(), 1.0),
                                 .assumed = 2 * kSharedMachineDeviation}};
  return speed.Error(counts);
}

// How many times shorter or longer a layer is than the peers that set the speed. A busy machine
// does not slow all kinds of work alike, so the correction fits such a layer less well.
double Unlikeness(double time, double peer_time) {
  return std::max({1.0, peer_time / time, time / peer_time / 2});
}

// The part of a change in the machine's speed that the correction may get wrong. Activations were
// seen to follow only half of what convolutions did.
double Misfit(double unlikeness) { return std::min(0.3, 0.025 * (unlikeness - 1)); }

}  // namespace

Correction Correct(const std::vector<const Track*>& peers, double margin, double risk_share) {
  Row times;
  for (const Track* peer : peers) {
    Row logs;
    for (const LayerSample* run : peer->before) {
      if (run->time.count != 0) logs.push_back(run->steady);
    }
    times.push_back(std::exp(Median(logs)));
  }
  const Row weights = SpeedWeights(times);
  const SideProfile before = ProfileOf(peers, &Track::before, weights);
  const SideProfile after = ProfileOf(peers, &Track::after, weights);
  const RunCounts counts{before.runs, after.runs};

  const Row shifts = Minus(after.mean, before.mean);
  const double centre = WeightedMedian(shifts, weights);
  // Most layers did not change, so how far their shifts lie apart is noise as well.
  const double spread = WeightedSpread(shifts, weights, centre);
  const double other = OtherCamp(shifts, weights, centre, std::max(margin, 3 * spread));
  Correction correction;
  correction.common_shift = UnchangedCamp(centre, other, shifts, SpeedError(before, after, counts));
  correction.split = correction.common_shift == centre ? other - centre : centre - other;

  const double freedom = counts.Freedom();
  Row variances;
  for (std::size_t i = 0; i < peers.size(); ++i) {
    variances.push_back((before.scatter[i] + after.scatter[i]) / std::max(freedom, 1.0));
  }
  const double peer_variance = WeightedMedian(variances, weights);
  const double peer_time = *std::max_element(weights.begin(), weights.end());
  const double total_weight = std::accumulate(weights.begin(), weights.end(), 0.0);
  // Runs of few inferences are noisier.
  const double shortness = 1 + 8 / std::min(before.inferences, after.inferences);
  for (std::size_t i = 0; i < peers.size(); ++i) {
    const double unlikeness = Unlikeness(times[i], peer_time);
    const double assumed = kSteadyDeviation * std::sqrt(unlikeness * shortness);
    const double least_error =
        std::max(spread, Misfit(unlikeness) * std::abs(correction.common_shift));
    // A few runs can agree by luck, so no variance is taken to be below any of these.
    const double variance = std::max(
        {variances[i],
         (freedom * variances[i] + kPeerFreedom * peer_variance) / (freedom + kPeerFreedom),
         (before.inner_variance[i] + after.inner_variance[i]) / 2,
         least_error * least_error / counts.Leverage(), freedom == 0 ? assumed * assumed / 4 : 0});
    // Half of the risk is shared evenly, and half goes to the layers that take the time.
    const double share = (1 / static_cast<double>(peers.size()) + weights[i] / total_weight) / 2;
    correction.layers.push_back(
        {.basis = Basis::kCorrected,
         .shift = shifts[i] - correction.common_shift,
         .runs = counts,
         .noise = {.variance = variance, .assumed = assumed, .assumed_freedom = kPeerFreedom},
         .alpha = kAtThresholdAlpha * risk_share * share,
         .unchanged_alpha = kUnchangedAlpha * risk_share * share});
  }
  return correction;
}

}  // namespace inferlap::gate
