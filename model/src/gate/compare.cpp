// The gate's steps in order, and its verdict.
#include <fmt/format.h>

#include <algorithm>

#include "gate/caveats.hpp"
#include "gate/judge.hpp"
#include "gate/lineup.hpp"
#include "gate/outline.hpp"
#include "gate/rules.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/gate.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::gate {
namespace {

std::vector<std::string> RunNames(std::span<const RunSample> runs) {
  std::vector<std::string> names;
  for (const RunSample& run : runs) names.push_back(run.name);
  return names;
}

// A network that was loaded and never run, in either build, has nothing to compare.
bool NeverRan(const Lineup& lineup) {
  const auto idle = [](const NetworkSample* run) { return !run->ran; };
  return std::all_of(lineup.runs.before.begin(), lineup.runs.before.end(), idle) &&
         std::all_of(lineup.runs.after.begin(), lineup.runs.after.end(), idle);
}

// Adds an obstacle if not.
bool CanBeJudged(const NetworkComparison& network, Comparison& comparison) {
  const Difference& inference = network.inference;
  const bool base_is_short = !HasEnoughInferences(inference.before);
  if (!base_is_short && HasEnoughInferences(inference.after)) return true;
  const Distribution& side = base_is_short ? inference.before : inference.after;
  comparison.obstacles.push_back(
      {"too-few-inferences",
       fmt::format("Too few inferences: after the warm-up, the {} has {} of {}, and at least {} "
                   "are needed. About 30 in each run work well.",
                   base_is_short ? "base" : "new build", side.count, network.name,
                   InferencesNeeded(side))});
  return false;
}

void JudgeNetworks(std::span<const Lineup> lineups, const GateSettings& settings,
                   Comparison& comparison) {
  const bool any_in_common = std::any_of(lineups.begin(), lineups.end(),
                                         [](const Lineup& lineup) { return lineup.runs.OnBoth(); });
  if (!any_in_common) {
    comparison.obstacles.push_back(
        {"nothing-in-common", "The two sides have no network in common, so nothing was compared."});
    return;
  }
  for (std::size_t n = 0; n < lineups.size(); ++n) {
    NetworkComparison& network = comparison.networks[n];
    if (!lineups[n].runs.OnBoth()) {
      comparison.notes.push_back(
          {"unmatched-network",
           fmt::format("Only the {} has {}, so it was not compared.",
                       lineups[n].runs.after.empty() ? "base" : "new build", network.name)});
    } else if (CanBeJudged(network, comparison)) {
      const std::size_t pairs = comparison.new_runs.size();
      const bool paired = comparison.paired &&
                          network.inference.before.run_medians.size() == pairs &&
                          network.inference.after.run_medians.size() == pairs;
      JudgeNetwork(lineups[n], {settings.threshold, settings.min_impact, paired}, network,
                   comparison.notes);
    }
  }
}

std::string DescribeSlowdown(const std::string& subject, const Difference& time) {
  const ChangeInterval interval = time.interval.value_or(ChangeInterval{});
  return fmt::format("Slower: {}, by {} ({} to {}).", subject,
                     FormatChange(time.change.value_or(0)), FormatChange(interval.low),
                     FormatChange(interval.high));
}

void FindFailures(NetworkComparison& network, const GateSettings& settings,
                  Comparison& comparison) {
  const auto fell_back = [&](const LayerComparison& layer) {
    return layer.fell_back && !settings.allow_fallback;
  };
  network.inference.fails = network.inference.verdict == ChangeVerdict::kSlower;
  for (LayerComparison& layer : network.layers) {
    layer.time.fails =
        !layer.ignored && (layer.time.verdict == ChangeVerdict::kSlower || fell_back(layer));
  }
  RankLayers(network);

  if (network.inference.fails) {
    comparison.failures.push_back(
        {"slower-inference",
         DescribeSlowdown(Subject(comparison, network, nullptr), network.inference)});
  }
  for (const std::size_t i : network.ranking) {
    const LayerComparison& layer = network.layers[i];
    if (!layer.time.fails) break;
    const std::string subject = Subject(comparison, network, &layer);
    if (fell_back(layer)) {
      comparison.failures.push_back(
          {"fallback", fmt::format("Fell back to {}: {}, which {}.", layer.backend_after, subject,
                                   layer.moved ? "ran on " + layer.backend_before : "is new")});
    } else {
      comparison.failures.push_back({"slower-layer", DescribeSlowdown(subject, layer.time)});
    }
  }
}

}  // namespace
}  // namespace inferlap::gate

namespace inferlap {

Comparison Compare(std::span<const RunSample> base_runs, std::span<const RunSample> new_runs,
                   const GateSettings& settings, RunOrder order) {
  if (order == RunOrder::kPaired && base_runs.size() != new_runs.size()) {
    throw Error(
        fmt::format("paired sides need as many runs each, but the base has {} and the new "
                    "build {}",
                    base_runs.size(), new_runs.size()));
  }
  Comparison comparison{.base_runs = gate::RunNames(base_runs),
                        .new_runs = gate::RunNames(new_runs),
                        .paired = order == RunOrder::kPaired,
                        .threshold = settings.threshold};
  const bool base_lost = gate::ReportLosses(base_runs, comparison);
  const bool new_lost = gate::ReportLosses(new_runs, comparison);
  gate::NoteRuns(base_runs, new_runs, comparison);

  std::vector<gate::Lineup> lineups = gate::LineUp(base_runs, new_runs);
  std::erase_if(lineups, gate::NeverRan);
  for (const gate::Lineup& lineup : lineups) {
    comparison.networks.push_back(gate::OutlineOf(lineup, !base_runs.empty()));
    gate::NoteNetwork(lineup, comparison.networks.back(), comparison);
  }
  gate::ApplyRules(settings, comparison);
  if (!base_runs.empty()) gate::JudgeNetworks(lineups, settings, comparison);
  for (NetworkComparison& network : comparison.networks) {
    gate::FindFailures(network, settings, comparison);
  }
  gate::CheckBudgets(settings, lineups, comparison);
  if (base_runs.empty() && comparison.budgets.empty() && comparison.obstacles.empty()) {
    comparison.obstacles.push_back(
        {"nothing-to-judge", "There is no base to compare with, and no budget was checked."});
  }

  // Lost data can also put times on the wrong layers, so it outweighs a failure.
  if (!comparison.failures.empty() && !base_lost && !new_lost) {
    comparison.verdict = GateVerdict::kRegression;
  } else if (comparison.obstacles.empty()) {
    comparison.verdict = GateVerdict::kPass;
  }
  return comparison;
}

}  // namespace inferlap
