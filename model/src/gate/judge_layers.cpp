#include "gate/judge_layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "gate/correction.hpp"
#include "gate/layer_differences.hpp"
#include "gate/measured_times.hpp"
#include "gate/naming.hpp"
#include "gate/slow_times.hpp"

namespace inferlap::gate {
namespace {

// A steady machine's speed differs by less than this between the two sides.
constexpr double kUnsteadyShift = 0.1;

using LayerPositions = std::vector<std::size_t>;

bool RanInEveryInference(const std::vector<const LayerSample*>& layer,
                         const std::vector<const NetworkSample*>& runs) {
  return std::equal(layer.begin(), layer.end(), runs.begin(), runs.end(),
                    [](const LayerSample* part, const NetworkSample* whole) {
                      return part->time.count != 0 && part->time.count >= whole->inference.count;
                    });
}

// Every layer starts with estimates from its measured times. Where a back end has enough layers to
// show the machine's speed, corrected estimates replace those or are added to them.
class LayerTests {
 public:
  LayerTests(const MatchedNetwork& matched, const GateSettings& settings, bool paired,
             NetworkComparison& network, std::vector<GateMessage>& notes)
      : matched_(matched), settings_(settings), paired_(paired), network_(network), notes_(notes) {}

  std::map<std::size_t, TimeTest> Run() && {
    StartTests();
    std::map<std::string_view, LayerPositions> by_backend;
    for (auto& [i, test] : tests_) {
      test.estimates = Measured(i, 1 / static_cast<double>(tests_.size()));
      const LayerComparison& layer = network_.layers[i];
      if (!layer.moved && AlwaysRan(i)) by_backend[layer.backend_after].push_back(i);
    }
    for (const auto& [backend, members] : by_backend) CompareWithPeers(members);
    for (const auto& [i, test] : tests_) SetVerdict(test, network_.layers[i].time);
    return std::move(tests_);
  }

 private:
  void StartTests() {
    double total = 0;
    for (std::size_t i = 0; i < network_.layers.size(); ++i) {
      const LayerComparison& layer = network_.layers[i];
      if (layer.queue_time || layer.time.before.count == 0) continue;
      total += layer.time.before.median;
      if (layer.time.after.count != 0) tests_[i].margin = std::log1p(layer.time.threshold);
    }
    for (auto& [i, test] : tests_) {
      const double time = std::max(network_.layers[i].time.before.median, 1.0);
      test.least_change = settings_.min_impact * total / time;
    }
  }

  [[nodiscard]] bool AlwaysRan(std::size_t i) const {
    return RanInEveryInference(matched_.layers[i].before, matched_.runs.before) &&
           RanInEveryInference(matched_.layers[i].after, matched_.runs.after);
  }

  [[nodiscard]] std::vector<Estimate> Measured(std::size_t i, double risk_share) const {
    return MeasuredEstimates(TimesOf(matched_.layers[i]), {.margin = tests_.at(i).margin,
                                                           .paired = paired_ && AlwaysRan(i),
                                                           .risk_share = risk_share});
  }

  [[nodiscard]] Peer PeerOf(std::size_t i) const {
    const MatchedLayer& samples = matched_.layers[i];
    const double before = Median(Each(samples.before, &LayerSample::steady_error));
    const double after = Median(Each(samples.after, &LayerSample::steady_error));
    return {.before = Each(samples.before, &LayerSample::steady),
            .after = Each(samples.after, &LayerSample::steady),
            .error = std::sqrt((before * before + after * after) / 2),
            .altered = DoesOtherWork(network_.layers[i].changes)};
  }

  // If a side has only one run, the scheduler may have interrupted the layer in most of its
  // inferences. It cannot have interrupted all of them alike, so the fastest time must have moved
  // too.
  [[nodiscard]] Estimate Corrected(std::size_t i, Estimate estimate, double common) const {
    if (estimate.runs.before > 1 && estimate.runs.after > 1) return estimate;
    const MatchedLayer& samples = matched_.layers[i];
    const auto log_fastest = [](const LayerSample* run) { return LogTime(run->time.fastest); };
    const double fastest = Median(Each(samples.after, log_fastest)) -
                           Median(Each(samples.before, log_fastest)) - common;
    estimate.RequireSupportFrom(fastest);
    return estimate;
  }

  void CompareWithPeers(const LayerPositions& members) {
    std::vector<Peer> peers;
    std::size_t unaltered = 0;
    for (const std::size_t i : members) unaltered += peers.emplace_back(PeerOf(i)).altered ? 0 : 1;
    if (unaltered < kFewestPeers) return;
    const double share = static_cast<double>(members.size()) / static_cast<double>(tests_.size());
    const Correction correction(peers, paired_, share);
    // A common shift that the runs confirm is more than the machine does by chance.
    const int common_direction = correction.Common().Confirms(std::log1p(settings_.threshold));

    // Measured times can show that a layer is slower only if the machine was steady. It was not if
    // the speed layers got slower too, and the whole inference does not confirm a slowdown.
    const bool machine_slowed = !paired_ && correction.Common().shift > kUnsteadyShift &&
                                network_.inference.verdict != ChangeVerdict::kSlower;
    const auto discount_slowdowns = [&](std::vector<Estimate>& measured) {
      for (Estimate& one : measured)
        one.contradicted = one.contradicted || (machine_slowed && one.shift > 0);
    };

    // The peers that may have stood still, by the direction in which they seem to have moved.
    std::map<int, LayerPositions> ambiguous;
    std::map<std::size_t, Estimate> unconfirmed;
    for (std::size_t peer = 0; peer < members.size(); ++peer) {
      const std::size_t i = members[peer];
      TimeTest& test = tests_[i];
      const Estimate corrected = Corrected(i, correction.Of(peer), correction.Common().shift);
      const int direction = test.Direction(corrected);
      if (direction == 0) {
        discount_slowdowns(test.estimates);
        unconfirmed.emplace(i, corrected);
      } else if (direction != -common_direction &&
                 !correction.MayHaveStoodStill(peer, test.margin)) {
        test.estimates = {corrected};
      } else {
        // This layer may have stood still while the others changed, so only its measured times can
        // decide. The correction has singled it out already, so it need not share the risk with the
        // others.
        test.estimates = Measured(i, 1);
        discount_slowdowns(test.estimates);
        if (test.Direction(test.Deciding()) != direction) ambiguous[direction].push_back(peer);
      }
    }
    for (const auto& [direction, group] : ambiguous)
      NoteTwoExplanations(members, group, correction);
    // A corrected estimate that confirms nothing is shown only if the common shift looks like the
    // machine's. If the build may have caused that shift, taking it out would hide it.
    if (common_direction == 0 && ambiguous.empty()) {
      for (const auto& [i, corrected] : unconfirmed) {
        tests_[i].estimates.insert(tests_[i].estimates.begin(), corrected);
      }
    }
    TestSlowTimes(members, correction.SpeedPeers());
  }

  void NoteTwoExplanations(const LayerPositions& members, const LayerPositions& group,
                           const Correction& correction) {
    const Estimate& measured = tests_[members[group.front()]].estimates.front();
    const double shift =
        Median(Each(group, [&](std::size_t peer) { return correction.Of(peer).shift; }));
    // Runs that were made in turn met the same machine, so they can rule one explanation out.
    if (measured.paired && std::abs(measured.shift - shift) > measured.IntervalRadius()) return;
    LayerPositions layers;
    for (const std::size_t peer : group) layers.push_back(members[peer]);
    // Says how the machine must have changed for an explanation to hold.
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

  void TestSlowTimes(const LayerPositions& members, const LayerPositions& speed_peers) {
    const Values usual_shifts =
        Each(members, [&](std::size_t i) { return tests_[i].estimates.front().shift; });
    const std::vector<Estimate> estimates =
        SlowTimeEstimates(matched_, members, speed_peers, usual_shifts, tests_.size());
    for (std::size_t peer = 0; peer < estimates.size(); ++peer) {
      TimeTest& test = tests_[members[peer]];
      const Estimate& slow = estimates[peer];
      // The slow times may be only a fifth of all, so they must change five times as much to
      // matter.
      if (slow.Confirms(test.margin) > 0 && std::expm1(slow.shift) >= 5 * test.least_change) {
        test.estimates.push_back(slow);
      }
    }
  }

  const MatchedNetwork& matched_;
  const GateSettings& settings_;
  bool paired_;
  NetworkComparison& network_;
  std::vector<GateMessage>& notes_;
  std::map<std::size_t, TimeTest> tests_;
};

}  // namespace

std::map<std::size_t, TimeTest> JudgeLayers(const MatchedNetwork& matched,
                                            const GateSettings& settings, bool paired,
                                            NetworkComparison& network,
                                            std::vector<GateMessage>& notes) {
  return LayerTests(matched, settings, paired, network, notes).Run();
}

}  // namespace inferlap::gate
