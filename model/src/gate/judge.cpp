#include "gate/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>

#include "gate/corrected.hpp"
#include "gate/measured.hpp"
#include "gate/robust.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::gate {
namespace {

// The least deviation between runs to assume of a layer that has no peers to be held against.
constexpr double kLoneDeviation = 0.05;

// The evidence on one thing. Any look may confirm a change; else the first is shown.
struct Case {
  std::vector<Evidence> looks;
  double margin = 0;
  double least_change = 0;  // A smaller fraction, either way, does not matter.

  [[nodiscard]] double Detectable(RunCounts counts) const {
    double shift = HUGE_VAL;
    for (const Evidence& look : looks) shift = std::min(shift, look.Detectable(margin, counts));
    return std::max(std::expm1(shift), least_change);
  }
};

void Conclude(const Case& facts, Difference& difference) {
  const auto confirming =
      std::find_if(facts.looks.begin(), facts.looks.end(),
                   [&](const Evidence& look) { return look.Confirms(facts.margin) != 0; });
  const bool confirmed = confirming != facts.looks.end();
  const Evidence& shown = confirmed ? *confirming : facts.looks.front();
  const double change = std::expm1(shown.shift);
  const double radius = shown.Radius();
  difference.change = change;
  difference.interval = {std::expm1(shown.shift - radius), std::expm1(shown.shift + radius)};
  difference.corrected = shown.basis == Basis::kCorrected;
  difference.of_fastest = shown.basis == Basis::kFastest;
  difference.detectable = facts.Detectable(shown.runs);
  if (std::abs(shown.shift) <= facts.margin || std::abs(change) < facts.least_change) {
    difference.verdict = ChangeVerdict::kSame;
  } else if (confirmed) {
    difference.verdict = change > 0 ? ChangeVerdict::kSlower : ChangeVerdict::kFaster;
  } else {
    difference.verdict = ChangeVerdict::kUnclear;
    difference.suspect = change > 0;
  }
}

class Judge {
 public:
  Judge(const Lineup& lineup, const JudgeOptions& options, NetworkComparison& network)
      : lineup_(lineup), options_(options), network_(network), cases_(lineup.tracks.size()) {}

  void Run(std::vector<GateMessage>& notes) {
    JudgeInference();
    FindTimedLayers();
    for (const auto& [backend, members] : PeerGroups()) {
      if (members.size() >= kSpeedLayers) HoldAgainstPeers(members, notes);
    }
    for (const std::size_t i : timed_) {
      if (cases_[i].looks.empty()) cases_[i].looks = MeasuredLooks(i);
      Conclude(cases_[i], network_.layers[i].time);
    }
    StatePower();
  }

 private:
  void JudgeInference() {
    const Sides<TimeSample> times = TimesOf(lineup_.runs);
    runs_ = {times.before.size(), times.after.size()};
    inference_.margin = std::log1p(network_.inference.threshold);
    inference_.looks =
        MeasuredEvidence(times, {.margin = inference_.margin, .paired = options_.paired});
    Conclude(inference_, network_.inference);
  }

  void FindTimedLayers() {
    for (std::size_t i = 0; i < lineup_.tracks.size(); ++i) {
      const Track& track = lineup_.tracks[i];
      const Sides<TimeSample> times = TimesOf(track);
      if (!times.OnBoth() || HasQueueTimes(track.before) || HasQueueTimes(track.after)) continue;
      timed_.push_back(i);
      total_ += BaseTime(i);
      squared_shifts_ += std::pow(MedianShift(times), 2);
    }
    for (const std::size_t i : timed_) {
      cases_[i].margin = std::log1p(network_.layers[i].time.threshold);
      cases_[i].least_change = options_.min_impact * total_ / BaseTime(i);
    }
  }

  [[nodiscard]] double BaseTime(std::size_t layer) const {
    return std::max(network_.layers[layer].time.before.median, 1.0);
  }

  [[nodiscard]] bool IsInEveryRun(std::size_t layer) const {
    const Difference& time = network_.layers[layer].time;
    return time.before.run_medians.size() == runs_.before &&
           time.after.run_medians.size() == runs_.after;
  }

  [[nodiscard]] std::map<std::string_view, std::vector<std::size_t>> PeerGroups() const {
    std::map<std::string_view, std::vector<std::size_t>> groups;
    for (const std::size_t i : timed_) {
      const LayerComparison& layer = network_.layers[i];
      if (!layer.moved && IsInEveryRun(i)) groups[layer.backend_after].push_back(i);
    }
    return groups;
  }

  [[nodiscard]] std::vector<Evidence> MeasuredLooks(std::size_t layer) const {
    const Sides<TimeSample> times = TimesOf(lineup_.tracks[layer]);
    MeasuredTest test{.margin = cases_[layer].margin,
                      .risk_share = 1 / static_cast<double>(timed_.size()),
                      .paired = options_.paired && IsInEveryRun(layer)};
    if (timed_.size() > 2) {
      // If the other layers kept their times, the machine kept its speed.
      const double others = std::max(0.0, squared_shifts_ - std::pow(MedianShift(times), 2));
      test.assumed = std::clamp(std::sqrt(others / static_cast<double>(timed_.size() - 1)),
                                kLoneDeviation, kSharedMachineDeviation);
    }
    return MeasuredEvidence(times, test);
  }

  // Whether the inference surely changed, and mostly through what all these layers have in common.
  // Then that is the build's doing, and taking it out would hide it.
  [[nodiscard]] bool BuildMovedAll(const std::vector<std::size_t>& members, double shift) const {
    const Difference& inference = network_.inference;
    if (inference.verdict != (shift > 0 ? ChangeVerdict::kSlower : ChangeVerdict::kFaster)) {
      return false;
    }
    double time = 0;
    for (const std::size_t i : members) time += BaseTime(i);
    const double effect = std::log1p(std::expm1(shift) * time / total_);
    return std::abs(effect) > std::abs(inference_.looks.front().shift) / 2;
  }

  void HoldAgainstPeers(const std::vector<std::size_t>& members, std::vector<GateMessage>& notes) {
    std::vector<const Track*> peers;
    peers.reserve(members.size());
    for (const std::size_t i : members) peers.push_back(&lineup_.tracks[i]);
    const Correction correction =
        Correct(peers, std::log1p(options_.threshold),
                static_cast<double>(members.size()) / static_cast<double>(timed_.size()));
    const bool moved_all = BuildMovedAll(members, correction.common_shift);
    for (std::size_t peer = 0; peer < members.size(); ++peer) {
      Case& facts = cases_[members[peer]];
      Evidence corrected = correction.layers[peer];
      if (moved_all) {
        facts.looks = MeasuredLooks(members[peer]);
        // A layer that went further than the rest has changed for sure; one that lagged has not.
        if (corrected.shift * correction.common_shift <= 0) continue;
        if (corrected.Confirms(facts.margin) == 0) continue;
        corrected.shift += correction.common_shift;
        corrected.basis = Basis::kMedian;
      }
      facts.looks.push_back(corrected);
    }
    if (!moved_all && correction.split < 0) {
      notes.push_back(
          {"two-camps",
           fmt::format("In {}, many layers gained {} on the others. They are shown as faster; if "
                       "the machine was faster instead, it is the others that slowed down.",
                       network_.name, FormatPercent(-std::expm1(correction.split)))});
    }
  }

  [[nodiscard]] std::optional<double> TypicalDetectable(std::optional<RunCounts> counts) const {
    if (timed_.empty()) return std::nullopt;
    std::vector<double> detectable;
    std::vector<double> times;
    for (const std::size_t i : timed_) {
      detectable.push_back(cases_[i].Detectable(counts.value_or(cases_[i].looks.front().runs)));
      times.push_back(BaseTime(i));
    }
    return WeightedMedian(detectable, times);
  }

  void StatePower() {
    network_.layer_detectable = TypicalDetectable(std::nullopt);
    const std::size_t now = std::min(runs_.before, runs_.after);
    const std::size_t next = std::max<std::size_t>(2 * now, 5);
    for (const std::size_t runs : {next, 2 * next}) {
      const RunCounts counts{std::max(runs, runs_.before), std::max(runs, runs_.after)};
      network_.more_runs.push_back(
          {runs, TypicalDetectable(counts), inference_.Detectable(counts)});
    }
  }

  const Lineup& lineup_;
  const JudgeOptions& options_;
  NetworkComparison& network_;
  RunCounts runs_;
  Case inference_;
  std::vector<Case> cases_;         // One per track.
  std::vector<std::size_t> timed_;  // The tracks with true times on both sides.
  double total_ = 0;                // Of those in the base.
  double squared_shifts_ = 0;       // Of those, as measured.
};

}  // namespace

void JudgeNetwork(const Lineup& lineup, const JudgeOptions& options, NetworkComparison& network,
                  std::vector<GateMessage>& notes) {
  Judge(lineup, options, network).Run(notes);
}

bool HasQueueTimes(const std::vector<const LayerSample*>& runs) {
  return std::any_of(runs.begin(), runs.end(),
                     [](const LayerSample* layer) { return layer->queue_time; });
}

}  // namespace inferlap::gate
