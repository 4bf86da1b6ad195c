// The gate's steps in order, and its verdict.
#include <fmt/format.h>

#include <algorithm>

#include "gate/backends.hpp"
#include "gate/budgets.hpp"
#include "gate/caveats.hpp"
#include "gate/failures.hpp"
#include "gate/judge.hpp"
#include "gate/lineup.hpp"
#include "gate/outline.hpp"
#include "gate/rules.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/gate.hpp"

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

void JudgeNetworks(std::span<const Lineup> lineups, const GateSettings& settings,
                   Comparison& comparison) {
  const bool any_in_common = std::any_of(lineups.begin(), lineups.end(),
                                         [](const Lineup& lineup) { return lineup.runs.OnBoth(); });
  if (!any_in_common) {
    comparison.obstacles.push_back({"nothing-in-common",
                                    "The base and the new build have no network in common, so "
                                    "nothing was compared. Check that both ran the same model."});
    return;
  }
  for (std::size_t n = 0; n < lineups.size(); ++n) {
    NetworkComparison& network = comparison.networks[n];
    if (!lineups[n].runs.OnBoth()) {
      comparison.obstacles.push_back(
          {"unmatched-network",
           fmt::format("Only the {} has {}, so it was not compared.",
                       lineups[n].runs.after.empty() ? "base" : "new build", network.name)});
    } else if (CanBeJudged(network, comparison)) {
      const std::size_t pairs = comparison.new_runs.size();
      const bool paired = comparison.paired &&
                          network.inference.before.run_medians.size() == pairs &&
                          network.inference.after.run_medians.size() == pairs;
      JudgeNetwork(lineups[n], settings, paired, network, comparison.notes);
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

  std::vector<gate::Lineup> lineups = gate::LineUp(base_runs, new_runs);
  std::erase_if(lineups, gate::NeverRan);
  for (const gate::Lineup& lineup : lineups) {
    comparison.networks.push_back(gate::OutlineOf(lineup, !base_runs.empty()));
    gate::NoteNetwork(lineup, comparison.networks.back(), comparison);
  }
  gate::ApplyRules(settings, comparison);
  if (!base_runs.empty()) gate::JudgeNetworks(lineups, settings, comparison);
  for (std::size_t n = 0; n < lineups.size(); ++n) {
    NetworkComparison& network = comparison.networks[n];
    gate::CheckBackends(settings, lineups[n], network, comparison);
    gate::RankLayers(network);
    gate::ReportFailures(settings, network, comparison);
  }
  gate::CheckBudgets(settings, lineups, comparison);
  const bool checked =
      !comparison.budgets.empty() || (!settings.required_backends.empty() && !lineups.empty());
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
