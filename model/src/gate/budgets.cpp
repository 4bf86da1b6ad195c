#include "gate/budgets.hpp"

#include <fmt/format.h>

#include "gate/input_checks.hpp"
#include "gate/layer_rules.hpp"
#include "gate/naming.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::gate {
namespace {

void CheckBudget(const Budget& budget, const MatchedNetwork& matched, BudgetCheck check,
                 Comparison& comparison) {
  const NetworkComparison& network = comparison.networks[check.network];
  const LayerComparison* layer = check.layer ? &network.layers[*check.layer] : nullptr;
  const Distribution& times = layer != nullptr ? layer->time.after : network.inference.after;
  const std::string what =
      fmt::format("The {} of {}", NameOf(budget.statistic),
                  NameInNetwork(comparison, network,
                                layer != nullptr ? DisplayName(*layer) : "the whole inference"));
  const double measured = budget.statistic == BudgetStatistic::kMedian ? times.median : times.p99;
  check.statistic = budget.statistic;
  check.limit = budget.limit;
  if (check.layer && HasQueueTimes(matched.layers[*check.layer].after)) {
    comparison.obstacles.push_back(
        {"budget-unchecked",
         what +
             " has a budget, but the profile shows only the time to queue its work for a device."});
  } else if (times.of_averages && budget.statistic == BudgetStatistic::kP99) {
    comparison.obstacles.push_back(
        {"budget-unchecked", what + " has a budget, but the profile holds only averages."});
  } else if (!HasEnoughInferences(times)) {
    comparison.obstacles.push_back(
        {"budget-unchecked",
         what + " has a budget, but there are too few inferences to check it."});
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

void CheckBudgets(const GateSettings& settings, std::span<const MatchedNetwork> matched,
                  Comparison& comparison) {
  for (const Budget& budget : settings.budgets) {
    const std::size_t checks = comparison.budgets.size();
    for (std::size_t n = 0; n < matched.size(); ++n) {
      if (matched[n].runs.after.empty()) continue;
      if (!budget.pattern) {
        CheckBudget(budget, matched[n], {.network = n}, comparison);
        continue;
      }
      for (std::size_t i = 0; i < matched[n].layers.size(); ++i) {
        const LayerComparison& layer = comparison.networks[n].layers[i];
        // Some layers, such as constants, never run.
        if (layer.time.after.count != 0 &&
            PatternFits(*budget.pattern, layer.name, layer.occurrence)) {
          CheckBudget(budget, matched[n], {.network = n, .layer = i}, comparison);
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

}  // namespace inferlap::gate
