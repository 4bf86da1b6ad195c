#include "gate/rules.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "gate/judge.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::gate {
namespace {

// A name is tried as it stands too, because names hold brackets and backslashes of their own.
bool PatternFits(const std::string& pattern, const LayerComparison& layer) {
  return pattern == layer.name || pattern == DisplayName(layer) ||
         fnmatch(pattern.c_str(), layer.name.c_str(), 0) == 0;
}

bool ApplyRule(const LayerRule& rule, Comparison& comparison) {
  bool used = false;
  for (NetworkComparison& network : comparison.networks) {
    for (LayerComparison& layer : network.layers) {
      if (!PatternFits(rule.pattern, layer)) continue;
      used = true;
      layer.time.threshold = rule.threshold.value_or(layer.time.threshold);
      layer.ignored = rule.ignore.value_or(layer.ignored);
    }
  }
  return used;
}

void CheckBudget(const Budget& budget, const Lineup& lineup, BudgetCheck check,
                 Comparison& comparison) {
  const NetworkComparison& network = comparison.networks[check.network];
  const LayerComparison* layer = check.layer ? &network.layers[*check.layer] : nullptr;
  const Distribution& times = layer != nullptr ? layer->time.after : network.inference.after;
  const std::string what =
      fmt::format("The {} of {}", NameOf(budget.statistic), Subject(comparison, network, layer));
  const double measured = budget.statistic == BudgetStatistic::kMedian ? times.median : times.p99;
  check.statistic = budget.statistic;
  check.limit = budget.limit;
  if (check.layer && HasQueueTimes(lineup.tracks[*check.layer].after)) {
    comparison.obstacles.push_back(
        {"budget-unchecked",
         what + " has a budget, but was timed only as far as the GPU's queue."});
  } else if (!HasEnoughInferences(times)) {
    comparison.obstacles.push_back(
        {"budget-unchecked", what + " has a budget, but too few inferences to check it."});
  } else {
    check.measured = measured;
    check.verdict = measured > budget.limit ? GateVerdict::kRegression : GateVerdict::kPass;
  }
  if (check.verdict == GateVerdict::kRegression) {
    comparison.failures.push_back(
        {"over-budget", fmt::format("{} is {}, over its budget of {}.", what,
                                    FormatDuration(measured), FormatDuration(budget.limit))});
  }
  comparison.budgets.push_back(check);
}

}  // namespace

void ApplyRules(const GateSettings& settings, Comparison& comparison) {
  for (NetworkComparison& network : comparison.networks) {
    network.inference.threshold = settings.inference_threshold.value_or(settings.threshold);
    for (LayerComparison& layer : network.layers) layer.time.threshold = settings.threshold;
  }
  for (const LayerRule& rule : settings.rules) {
    if (ApplyRule(rule, comparison)) continue;
    comparison.notes.push_back(
        {"unmatched-pattern", fmt::format("The pattern \"{}\" matches no layer.", rule.pattern)});
  }
}

void CheckBudgets(const GateSettings& settings, std::span<const Lineup> lineups,
                  Comparison& comparison) {
  for (const Budget& budget : settings.budgets) {
    const std::size_t checks = comparison.budgets.size();
    for (std::size_t n = 0; n < lineups.size(); ++n) {
      if (lineups[n].runs.after.empty()) continue;
      if (!budget.pattern) {
        CheckBudget(budget, lineups[n], {.network = n}, comparison);
        continue;
      }
      for (std::size_t i = 0; i < lineups[n].tracks.size(); ++i) {
        // Some layers, such as constants, never run.
        if (comparison.networks[n].layers[i].time.after.count != 0 &&
            PatternFits(*budget.pattern, comparison.networks[n].layers[i])) {
          CheckBudget(budget, lineups[n], {.network = n, .layer = i}, comparison);
        }
      }
    }
    // A budget that guards nothing must not look as if it were met.
    if (budget.pattern && comparison.budgets.size() == checks) {
      comparison.obstacles.push_back(
          {"unmatched-pattern",
           fmt::format("The budget's pattern \"{}\" matches no layer that ran in the new build.",
                       *budget.pattern)});
    }
  }
}

// Two a run, but many runs of a single inference will do too.
std::uint64_t InferencesNeeded(const Distribution& side) {
  return std::clamp<std::uint64_t>(2 * side.run_medians.size(), 3, 10);
}

bool HasEnoughInferences(const Distribution& side) { return side.count >= InferencesNeeded(side); }

std::string Subject(const Comparison& comparison, const NetworkComparison& network,
                    const LayerComparison* layer) {
  const std::string name = layer != nullptr ? DisplayName(*layer) : "the whole inference";
  return comparison.networks.size() == 1 ? name : fmt::format("{} in {}", name, network.name);
}

}  // namespace inferlap::gate
