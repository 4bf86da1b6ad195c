#include "gate/machine.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gate/measured.hpp"

namespace inferlap::gate {
namespace {

// A layer's 95% interval must clear its threshold. That is for each layer alone, because the risk
// of an alarm where none changed at all is bounded over all of them.
constexpr double kAtThresholdRisk = 0.025;
constexpr double kUnchangedRisk = 0.01;
constexpr double kCommonRisk = 0.005;
// How much a layer's corrected time differs between runs, until the runs show it themselves, and
// the part of a change in the machine's speed that one kind of layer may not follow.
constexpr double kLayerDeviation = 0.045;
constexpr double kUnevenPart = 0.2;
// From the median size of the layers' shifts to the least standard error to assume of one.
constexpr double kSpreadToError = 1.25;
// A shift of this many standard errors is more than noise.
constexpr double kSureErrors = 2;

// Brings one side's runs to their mean speed, and returns the speed of each.
Values Align(std::vector<Values>& layers, std::span<const std::size_t> speed_layers) {
  Values speeds = RemoveSpeed(layers, speed_layers, 0.5);
  const double mean_speed = Mean(speeds);
  for (double& speed : speeds) speed -= mean_speed;
  for (Values& runs : layers) {
    // The scheduler can interrupt one layer in nearly every inference of a run. A time of over
    // three times that of most runs is taken for that.
    const double usual = Median(runs);
    for (double& time : runs) {
      if (runs.size() >= kRunsToOutvote && time > usual + std::log(3.0)) time = usual;
      time += mean_speed;
    }
  }
  return speeds;
}

}  // namespace

std::vector<std::size_t> SpeedLayers(const Values& times) {
  constexpr double kPartOfTime = 0.9;
  std::vector<std::size_t> order(times.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return times[a] > times[b]; });
  double wanted = kPartOfTime * std::accumulate(times.begin(), times.end(), 0.0);
  std::size_t count = 0;
  while (count < order.size() && (count < kLeastPeers || wanted > 0))
    wanted -= times[order[count++]];
  order.resize(count);
  return order;
}

Values RemoveSpeed(std::span<Values> layers, std::span<const std::size_t> speed_layers,
                   double usual) {
  Values speeds(layers.front().size());
  Values excess(speed_layers.size());
  // Twice, because the layers' usual times are only rough while the speed is still in them.
  for (int pass = 0; pass < 2; ++pass) {
    const Values usual_times =
        Each(speed_layers, [&](std::size_t layer) { return QuantileOf(layers[layer], usual); });
    for (std::size_t occasion = 0; occasion < speeds.size(); ++occasion) {
      for (std::size_t i = 0; i < excess.size(); ++i) {
        excess[i] = layers[speed_layers[i]][occasion] - usual_times[i];
      }
      const double speed = Median(excess);
      for (Values& layer : layers) layer[occasion] -= speed;
      speeds[occasion] += speed;
    }
  }
  return speeds;
}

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
  const Values speeds_before = Align(before, speed_layers_);
  const Values speeds_after = Align(after, speed_layers_);
  common_ = paired && speeds_after.size() > 1 ? ComparePairs(speeds_before, speeds_after)
                                              : CompareMeans(speeds_before, speeds_after);
  for (std::size_t i = 0; i < peers.size(); ++i)
    layers_.push_back(CompareMeans(before[i], after[i]));

  const auto typical = [&](auto get) {
    return Median(Each(speed_layers_, [&](std::size_t i) { return get(layers_[i]); }));
  };
  common_.shift = typical([](const Evidence& layer) { return layer.shift; });
  common_.assumed_deviation = kMachineDeviation;
  common_.risk = kCommonRisk;
  for (Evidence& layer : layers_) layer.shift -= common_.shift;

  // Most layers did not change, so how far their shifts lie apart is noise as well.
  const double spread = typical([](const Evidence& layer) { return std::abs(layer.shift); });
  const double least_deviation =
      std::max(std::sqrt(typical([](const Evidence& layer) { return layer.variance; })),
               kSpreadToError * spread / std::sqrt(common_.runs.VarianceFactor()));
  // Half of the risk is shared evenly, and half goes to the layers that take the time.
  Values shares(peers.size(), risk_share / 2 / static_cast<double>(peers.size()));
  for (const std::size_t i : speed_layers_) {
    shares[i] += risk_share / 2 / static_cast<double>(speed_layers_.size());
  }
  for (std::size_t i = 0; i < peers.size(); ++i) {
    Evidence& layer = layers_[i];
    layer.basis = Basis::kCorrected;
    layer.RaiseDeviationTo(std::max(least_deviation, peers[i].error));
    layer.assumed_deviation = kLayerDeviation + kUnevenPart * std::abs(common_.shift) + spread;
    layer.risk = kAtThresholdRisk;
    layer.unchanged_risk = kUnchangedRisk * shares[i];
    if (!peers[i].altered) all_witnesses_.Add(layer);
  }
  for (const std::size_t i : speed_layers_) long_witnesses_.Add(layers_[i]);
  for (Witnesses* each : {&all_witnesses_, &long_witnesses_}) {
    std::sort(each->sure_shifts.begin(), each->sure_shifts.end());
  }
}

void Correction::Witnesses::Add(const Evidence& layer) {
  ++count;
  if (std::abs(layer.shift) > kSureErrors * layer.Error(layer.runs))
    sure_shifts.push_back(layer.shift);
}

double Correction::Witnesses::ShiftOfMoreThan(double part, int direction) const {
  const auto rank = static_cast<std::size_t>(part * static_cast<double>(count));
  if (rank >= sure_shifts.size()) return 0;
  const double shift = sure_shifts[direction > 0 ? sure_shifts.size() - 1 - rank : rank];
  return std::max(shift * direction, 0.0);
}

// The long layers are also counted apart, because the short ones may be too noisy to show anything.
bool Correction::IsShared(std::size_t peer, double margin) const {
  Evidence beyond = layers_[peer];
  const int direction = beyond.shift > 0 ? 1 : -1;
  const double shared = std::max(all_witnesses_.ShiftOfMoreThan(0.2, direction),
                                 long_witnesses_.ShiftOfMoreThan(0.25, direction));
  if (2 * shared >= std::abs(beyond.shift)) return true;
  beyond.shift -= direction * shared;
  return beyond.Confirms(margin) != direction;
}

}  // namespace inferlap::gate
