#include "gate/correction.hpp"

#include <algorithm>
#include <cmath>

#include "gate/measured_times.hpp"

namespace inferlap::gate {
namespace {

// Each layer's 95% interval must clear its threshold. This risk need not be divided among the
// layers, because the next one is: it is the risk of any alarm where no layer changed at all.
constexpr double kAtThresholdRisk = 0.025;
constexpr double kUnchangedRisk = 0.01;
// The risk of wrongly confirming a shift that all speed layers have in common.
constexpr double kCommonRisk = 0.005;
// The deviation of a layer's corrected time between runs that is assumed until the runs show it.
constexpr double kLayerDeviation = 0.045;
// One kind of layer may miss this part of a change in the machine's speed.
constexpr double kUnevenPart = 0.2;
// No layer's standard error is taken to be less than this times the median size of the shifts.
constexpr double kSpreadToError = 1.25;

// Brings one side's runs to their mean speed, and returns the speed of each.
Values BringToMeanSpeed(std::vector<Values>& layers, std::span<const std::size_t> speed_layers) {
  Values speeds = RemoveSpeed(layers, speed_layers, 0.5);
  const double mean_speed = Mean(speeds);
  for (double& speed : speeds) speed -= mean_speed;
  for (Values& runs : layers) {
    // The scheduler can interrupt one layer in nearly every inference of a run. A time that is over
    // three times the layer's median is put down to that, and is replaced by the median.
    const double usual = Median(runs);
    for (double& time : runs) {
      if (runs.size() >= kRunsToSpotOutlier && time > usual + std::log(3.0)) time = usual;
      time += mean_speed;
    }
  }
  return speeds;
}

}  // namespace

Correction::Correction(std::span<const Peer> peers, bool paired, double risk_share)
    : speed_layers_(SpeedLayers(Each(peers, [](const Peer& peer) {
        return peer.altered ? 0 : std::exp(Median(peer.before));
      }))) {
  std::vector<Values> before;
  std::vector<Values> after;
  for (const Peer& peer : peers) {
    before.push_back(peer.before);
    after.push_back(peer.after);
  }
  const Values speeds_before = BringToMeanSpeed(before, speed_layers_);
  const Values speeds_after = BringToMeanSpeed(after, speed_layers_);
  common_ = paired && speeds_after.size() > 1 ? ComparePairs(speeds_before, speeds_after)
                                              : CompareMeans(speeds_before, speeds_after);
  for (std::size_t i = 0; i < peers.size(); ++i)
    layers_.push_back(CompareMeans(before[i], after[i]));

  const auto typical = [&](auto get) {
    return Median(Each(speed_layers_, [&](std::size_t i) { return get(layers_[i]); }));
  };
  common_.shift = typical([](const Estimate& layer) { return layer.shift; });
  common_.assumed_deviation = kMachineDeviation;
  common_.risk = kCommonRisk;
  for (Estimate& layer : layers_) layer.shift -= common_.shift;

  // Most layers did not change, so the spread of their shifts is another measure of the noise.
  const double spread = typical([](const Estimate& layer) { return std::abs(layer.shift); });
  const double least_deviation =
      std::max(std::sqrt(typical([](const Estimate& layer) { return layer.variance; })),
               kSpreadToError * spread / std::sqrt(common_.runs.VarianceFactor()));
  // Half of the risk is shared by all peers, and the other half only by the longest, which matter
  // most.
  Values shares(peers.size(), risk_share / 2 / static_cast<double>(peers.size()));
  for (const std::size_t i : speed_layers_) {
    shares[i] += risk_share / 2 / static_cast<double>(speed_layers_.size());
  }
  for (std::size_t i = 0; i < peers.size(); ++i) {
    Estimate& layer = layers_[i];
    layer.basis = Basis::kCorrected;
    layer.RaiseDeviationTo(std::max(least_deviation, peers[i].error));
    layer.assumed_deviation = kLayerDeviation + kUnevenPart * std::abs(common_.shift) + spread;
    layer.risk = kAtThresholdRisk;
    layer.unchanged_risk = kUnchangedRisk * shares[i];
    if (!peers[i].altered) of_unaltered_.Add(layer);
  }
  for (const std::size_t i : speed_layers_) of_speed_layers_.Add(layers_[i]);
  for (SureShifts* each : {&of_unaltered_, &of_speed_layers_}) {
    std::sort(each->shifts.begin(), each->shifts.end());
  }
}

void Correction::SureShifts::Add(const Estimate& layer) {
  ++count;
  if (std::abs(layer.shift) > kSureErrors * layer.StandardError(layer.runs))
    shifts.push_back(layer.shift);
}

double Correction::SureShifts::ShiftOfMoreThan(double part, int direction) const {
  const auto rank = static_cast<std::size_t>(part * static_cast<double>(count));
  if (rank >= shifts.size()) return 0;
  const double shift = shifts[direction > 0 ? shifts.size() - 1 - rank : rank];
  return std::max(shift * direction, 0.0);
}

// The speed layers are also counted alone, because short layers may be too noisy to show anything.
bool Correction::MayHaveStoodStill(std::size_t peer, double margin) const {
  Estimate beyond = layers_[peer];
  const int direction = beyond.shift > 0 ? 1 : -1;
  const double shared = std::max(of_unaltered_.ShiftOfMoreThan(0.2, direction),
                                 of_speed_layers_.ShiftOfMoreThan(0.25, direction));
  if (2 * shared >= std::abs(beyond.shift)) return true;
  beyond.shift -= direction * shared;
  return beyond.Confirms(margin) != direction;
}

}  // namespace inferlap::gate
