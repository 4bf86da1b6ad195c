// Runs the gate's steps in order, and gives its verdict.
#include "inferlap/model/gate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/backend_checks.hpp"
#include "gate/budgets.hpp"
#include "gate/failures.hpp"
#include "gate/figures.hpp"
#include "gate/input_checks.hpp"
#include "gate/judge_network.hpp"
#include "gate/layer_rules.hpp"
#include "gate/match_runs.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap::gate {
namespace {

std::vector<std::string> RunNames(std::span<const RunSample> runs) {
  std::vector<std::string> names;
  for (const RunSample& run : runs) names.push_back(run.name);
  return names;
}

// A network that was loaded and never run, in either build, has nothing to compare.
bool NeverRan(const MatchedNetwork& matched) {
  const auto idle = [](const NetworkSample* run) { return !run->ran; };
  return std::all_of(matched.runs.before.begin(), matched.runs.before.end(), idle) &&
         std::all_of(matched.runs.after.begin(), matched.runs.after.end(), idle);
}

void SetThresholds(const GateSettings& settings, Comparison& comparison) {
  LayerRules rules(settings);
  for (NetworkComparison& network : comparison.networks) {
    network.inference.threshold = settings.inference_threshold.value_or(settings.threshold);
    for (LayerComparison& layer : network.layers) {
      const LayerSettings own = rules.For(layer.name, layer.occurrence);
      layer.time.threshold = own.threshold;
      layer.ignored = own.ignored;
    }
  }
  rules.NoteUnmatchedPatterns(comparison.notes);
}

void JudgeNetworks(std::span<const MatchedNetwork> matched, const GateSettings& settings,
                   Comparison& comparison) {
  const bool any_in_common =
      std::any_of(matched.begin(), matched.end(),
                  [](const MatchedNetwork& each) { return each.runs.OnBoth(); });
  if (!any_in_common) {
    comparison.obstacles.push_back({"nothing-in-common",
                                    "The base and the new build have no network in common, so "
                                    "nothing was compared. Check that both ran the same model."});
    return;
  }
  for (std::size_t n = 0; n < matched.size(); ++n) {
    NetworkComparison& network = comparison.networks[n];
    if (!matched[n].runs.OnBoth()) {
      comparison.obstacles.push_back(
          {"unmatched-network",
           fmt::format("Only the {} has {}, so it was not compared.",
                       matched[n].runs.after.empty() ? "base" : "new build", network.name)});
    } else if (CanBeJudged(network, comparison)) {
      // The pairs are lost if any run lacks the network.
      const std::size_t pairs = comparison.new_runs.size();
      const bool paired = comparison.paired &&
                          network.inference.before.run_medians.size() == pairs &&
                          network.inference.after.run_medians.size() == pairs;
      JudgeNetwork(matched[n], settings, paired, network, comparison.notes);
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
        fmt::format("a paired comparison needs as many runs of the base as of the new build, but "
                    "it was given {} and {}",
                    base_runs.size(), new_runs.size()));
  }
  Comparison comparison{.base_runs = gate::RunNames(base_runs),
                        .new_runs = gate::RunNames(new_runs),
                        .paired = order == RunOrder::kPaired,
                        .threshold = settings.threshold};
  const bool base_lost = gate::ReportLosses(base_runs, comparison);
  const bool new_lost = gate::ReportLosses(new_runs, comparison);
  gate::NoteRuns(base_runs, new_runs, comparison);

  std::vector<gate::MatchedNetwork> matched = gate::MatchRuns(base_runs, new_runs);
  std::erase_if(matched, gate::NeverRan);
  for (const gate::MatchedNetwork& each : matched) {
    comparison.networks.push_back(gate::CompareFigures(each, !base_runs.empty()));
    gate::NoteNetwork(each, comparison.networks.back(), comparison);
  }
  gate::SetThresholds(settings, comparison);
  if (!base_runs.empty()) gate::JudgeNetworks(matched, settings, comparison);
  for (std::size_t n = 0; n < matched.size(); ++n) {
    NetworkComparison& network = comparison.networks[n];
    gate::CheckBackends(settings, matched[n], network, comparison);
    gate::RankLayers(network);
    gate::ReportFailures(settings, network, comparison);
  }
  gate::CheckBudgets(settings, matched, comparison);
  const bool checked =
      !comparison.budgets.empty() || (!settings.required_backends.empty() && !matched.empty());
  if (base_runs.empty() && !checked && comparison.obstacles.empty()) {
    comparison.obstacles.push_back(
        {"nothing-to-judge",
         "There is no base to compare with, and no budget or back end was checked."});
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
