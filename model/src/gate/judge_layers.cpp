#include "gate/judge_layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "gate/machine.hpp"
#include "gate/measured.hpp"
#include "gate/subjects.hpp"

namespace inferlap::gate {
namespace {

// For slowdowns that come and go: the risk over all layers, the deviation between runs to assume,
// and the inferences that a run needs to have slow times at all.
constexpr double kSlowTimesRisk = 0.01;
constexpr double kSlowTimesDeviation = 0.3;
constexpr std::uint64_t kSlowTimesInferences = 9;
// A common shift that is more than a steady machine shows between two sides.
constexpr double kUnsteadyShift = 0.1;

using Members = std::vector<std::size_t>;  // Positions of layers.

Values EachRun(const std::vector<const LayerSample*>& runs, double LayerSample::*figure) {
  return Each(runs, [figure](const LayerSample* run) { return run->*figure; });
}

bool RanInEveryInference(const std::vector<const LayerSample*>& layer,
                         const std::vector<const NetworkSample*>& runs) {
  return std::equal(layer.begin(), layer.end(), runs.begin(), runs.end(),
                    [](const LayerSample* part, const NetworkSample* whole) {
                      return part->time.count != 0 && part->time.count >= whole->inference.count;
                    });
}

// On a crowded machine, any layer may be interrupted often enough to have slow times. Leaves out
// the runs in which a fifth of the speed layers were, if each side has enough others.
void KeepCalmRuns(std::vector<Values>& before, std::vector<Values>& after,
                  const Members& speed_peers) {
  const auto calm_runs = [&](const std::vector<Values>& layers) {
    Members runs;
    for (std::size_t run = 0; run < layers.front().size(); ++run) {
      const Values excess = Each(speed_peers, [&](std::size_t i) { return layers[i][run]; });
      if (QuantileOf(excess, 0.8) < std::log(1.5)) runs.push_back(run);
    }
    return runs;
  };
  const auto keep = [](std::vector<Values>& layers, const Members& runs) {
    for (Values& layer : layers) layer = Each(runs, [&](std::size_t run) { return layer[run]; });
  };
  const Members calm_before = calm_runs(before);
  const Members calm_after = calm_runs(after);
  if (std::min(calm_before.size(), calm_after.size()) < kRunsToOutvote) return;
  keep(before, calm_before);
  keep(after, calm_after);
}

class LayerJudge {
 public:
  LayerJudge(const Lineup& lineup, const GateSettings& settings, bool paired,
             NetworkComparison& network, std::vector<GateMessage>& notes)
      : lineup_(lineup), settings_(settings), paired_(paired), network_(network), notes_(notes) {}

  std::map<std::size_t, Case> Run() && {
    OpenCases();
    std::map<std::string_view, Members> by_backend;
    for (auto& [i, facts] : cases_) {
      facts.evidence = Measured(i, 1 / static_cast<double>(cases_.size()));
      const LayerComparison& layer = network_.layers[i];
      if (!layer.moved && AlwaysRan(i)) by_backend[layer.backend_after].push_back(i);
    }
    for (const auto& [backend, members] : by_backend) HoldAgainstPeers(members);
    for (const auto& [i, facts] : cases_) Conclude(facts, network_.layers[i].time);
    return std::move(cases_);
  }

 private:
  void OpenCases() {
    double total = 0;
    for (std::size_t i = 0; i < network_.layers.size(); ++i) {
      const LayerComparison& layer = network_.layers[i];
      if (layer.queue_time || layer.time.before.count == 0) continue;
      total += layer.time.before.median;
      if (layer.time.after.count != 0) cases_[i].margin = std::log1p(layer.time.threshold);
    }
    for (auto& [i, facts] : cases_) {
      const double time = std::max(network_.layers[i].time.before.median, 1.0);
      facts.least_change = settings_.min_impact * total / time;
    }
  }

  [[nodiscard]] bool AlwaysRan(std::size_t i) const {
    return RanInEveryInference(lineup_.tracks[i].before, lineup_.runs.before) &&
           RanInEveryInference(lineup_.tracks[i].after, lineup_.runs.after);
  }

  [[nodiscard]] std::vector<Evidence> Measured(std::size_t i, double risk_share) const {
    return MeasuredEvidence(TimesOf(lineup_.tracks[i]), {.margin = cases_.at(i).margin,
                                                         .paired = paired_ && AlwaysRan(i),
                                                         .risk_share = risk_share});
  }

  [[nodiscard]] Peer PeerOf(std::size_t i) const {
    const Track& track = lineup_.tracks[i];
    const std::vector<LayerChange>& changes = network_.layers[i].changes;
    const double before = Median(EachRun(track.before, &LayerSample::steady_error));
    const double after = Median(EachRun(track.after, &LayerSample::steady_error));
    return {.before = EachRun(track.before, &LayerSample::steady),
            .after = EachRun(track.after, &LayerSample::steady),
            .error = std::sqrt((before * before + after * after) / 2),
            .altered = std::any_of(changes.begin(), changes.end(), [](const LayerChange& change) {
              return change.what != "name";
            })};
  }

  // In a side's only run, the scheduler may have hit the layer in most inferences. It cannot have
  // hit all of them alike, so the fastest time must have moved too.
  [[nodiscard]] Evidence Corrected(std::size_t i, Evidence evidence, double common) const {
    if (evidence.runs.before > 1 && evidence.runs.after > 1) return evidence;
    const Track& track = lineup_.tracks[i];
    const auto log_fastest = [](const LayerSample* run) { return LogTime(run->time.fastest); };
    const double fastest =
        Median(Each(track.after, log_fastest)) - Median(Each(track.before, log_fastest)) - common;
    evidence.VetoUnlessBorneOutBy(fastest);
    return evidence;
  }

  void HoldAgainstPeers(const Members& members) {
    std::vector<Peer> peers;
    std::size_t unaltered = 0;
    for (const std::size_t i : members) unaltered += peers.emplace_back(PeerOf(i)).altered ? 0 : 1;
    if (unaltered < kLeastPeers) return;
    const double share = static_cast<double>(members.size()) / static_cast<double>(cases_.size());
    const Correction correction(peers, paired_, share);
    // A common shift that the runs confirm is more than the machine does by chance.
    const int all_moved = correction.Common().Confirms(std::log1p(settings_.threshold));

    // Measured times can blame a layer only on a steady machine. Where the speed layers got slower
    // too, and the whole inference does not confirm it, the machine was not steady.
    const bool machine_slowed = !paired_ && correction.Common().shift > kUnsteadyShift &&
                                network_.inference.verdict != ChangeVerdict::kSlower;
    const auto distrust = [&](std::vector<Evidence>& measured) {
      for (Evidence& one : measured) one.vetoed = one.vetoed || (machine_slowed && one.shift > 0);
    };

    std::map<int, Members> disputed;  // By the direction in which they seem to have moved.
    std::map<std::size_t, Evidence> unconfirmed;
    for (std::size_t peer = 0; peer < members.size(); ++peer) {
      const std::size_t i = members[peer];
      Case& facts = cases_[i];
      const Evidence corrected = Corrected(i, correction.Of(peer), correction.Common().shift);
      const int direction = facts.Direction(corrected);
      if (direction == 0) {
        distrust(facts.evidence);
        unconfirmed.emplace(i, corrected);
      } else if (direction != -all_moved && !correction.IsShared(peer, facts.margin)) {
        facts.evidence = {corrected};
      } else {
        // It may be the one that stood still, so only its measured times can decide. Having been
        // picked out already, it need not share the risk with the others.
        distrust(facts.evidence = Measured(i, 1));
        if (facts.Direction(facts.Deciding()) != direction) disputed[direction].push_back(peer);
      }
    }
    for (const auto& [direction, group] : disputed) NoteTwoReadings(members, group, correction);
    // Otherwise the common shift may be the build's doing, and taking it out would hide it.
    if (all_moved == 0 && disputed.empty()) {
      for (const auto& [i, corrected] : unconfirmed) {
        cases_[i].evidence.insert(cases_[i].evidence.begin(), corrected);
      }
    }
    TestSlowTimes(members, correction.SpeedPeers());
  }

  void NoteTwoReadings(const Members& members, const Members& group, const Correction& correction) {
    const Evidence& measured = cases_[members[group.front()]].evidence.front();
    const double shift =
        Median(Each(group, [&](std::size_t peer) { return correction.Of(peer).shift; }));
    // Runs that were made in turn met the same machine, so they can rule a reading out.
    if (measured.paired && std::abs(measured.shift - shift) > measured.Radius()) return;
    Members layers;
    for (const std::size_t peer : group) layers.push_back(members[peer]);
    // How the machine must have changed for a reading to hold.
    const auto on_machine = [&](double machine) {
      if (std::abs(machine) <= std::log1p(settings_.threshold)) return "";
      return machine > 0 ? " on a slower machine" : " on a faster machine";
    };
    const auto got = [](double change) {
      return fmt::format("got {} ({})", change > 0 ? "slower" : "faster",
                         FormatChange(std::expm1(change)));
    };
    const double common = correction.Common().shift;
    notes_.push_back(
        {"two-camps", fmt::format("The times of {} can be explained in two ways. Either {} {}{}, "
                                  "or the rest {}{}. {} would show which is true.",
                                  network_.name, ListLayers(network_, layers), got(shift),
                                  on_machine(common), got(-shift), on_machine(common + shift),
                                  paired_ ? "More runs"
                                          : "Runs made in turn by inferlap bench, or more runs,")});
  }

  // Tests how far each layer's slow times are above its usual time. A busier machine widens that in
  // all layers, so only what is beyond the speed layers' widening counts.
  void TestSlowTimes(const Members& members, const Members& speed_peers) {
    for (const auto* side : {&lineup_.runs.before, &lineup_.runs.after}) {
      const auto is_short = [](const NetworkSample* run) {
        return run->inference.count < kSlowTimesInferences || run->inference.is_average;
      };
      if (side->size() < kRunsToOutvote || std::any_of(side->begin(), side->end(), is_short))
        return;
    }
    std::vector<Values> before;
    std::vector<Values> after;
    for (const std::size_t i : members) {
      before.push_back(EachRun(lineup_.tracks[i].before, &LayerSample::slow_excess));
      after.push_back(EachRun(lineup_.tracks[i].after, &LayerSample::slow_excess));
    }
    KeepCalmRuns(before, after, speed_peers);
    std::vector<Evidence> all;
    all.reserve(members.size());
    for (std::size_t i = 0; i < members.size(); ++i)
      all.push_back(CompareMeans(before[i], after[i]));
    const double widening = Median(Each(speed_peers, [&](std::size_t i) { return all[i].shift; }));
    const double variance =
        Median(Each(speed_peers, [&](std::size_t i) { return all[i].variance; }));
    for (std::size_t peer = 0; peer < members.size(); ++peer) {
      Case& facts = cases_[members[peer]];
      Evidence& slow = all[peer];
      slow.basis = Basis::kSlowTimes;
      // The distance also grows when only the usual time gets shorter.
      slow.shift += std::min(facts.evidence.front().shift, 0.0) - std::max(widening, 0.0);
      slow.RaiseDeviationTo(std::sqrt(variance));
      slow.assumed_deviation = kSlowTimesDeviation;
      slow.risk = kSlowTimesRisk / static_cast<double>(cases_.size());
      // The slow times may be only a fifth of all, so they must matter five times as much.
      if (slow.Confirms(facts.margin) > 0 && std::expm1(slow.shift) >= 5 * facts.least_change) {
        facts.evidence.push_back(slow);
      }
    }
  }

  const Lineup& lineup_;
  const GateSettings& settings_;
  bool paired_;
  NetworkComparison& network_;
  std::vector<GateMessage>& notes_;
  std::map<std::size_t, Case> cases_;
};

}  // namespace

std::map<std::size_t, Case> JudgeLayers(const Lineup& lineup, const GateSettings& settings,
                                        bool paired, NetworkComparison& network,
                                        std::vector<GateMessage>& notes) {
  return LayerJudge(lineup, settings, paired, network, notes).Run();
}

}  // namespace inferlap::gate
