#include "diff/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "diff/rows.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::diff {
namespace {

template <typename Test>
bool AnyTime(const NetworkComparison& network, Test test) {
  return test(network.inference) ||
         std::any_of(network.layers.begin(), network.layers.end(),
                     [&](const LayerComparison& layer) { return test(layer.time); });
}

// Nothing if there are no items.
std::string ListSentence(std::string_view lead, std::vector<std::string> items) {
  constexpr std::size_t kNamed = 5;
  if (items.empty()) return "";
  if (const std::size_t count = items.size(); count > kNamed + 1) {
    items.resize(kNamed);
    items.push_back(fmt::format("and {} more", count - kNamed));
  }
  return fmt::format("{}: {}.", lead, fmt::join(items, ", "));
}

std::string DescribeStatistics(const NetworkComparison& network) {
  const Difference& inference = network.inference;
  if (!MeasuredChange(inference)) return "";
  std::string text =
      inference.before.of_averages || inference.after.of_averages
          ? "Times are the medians of the runs' averages, and the change is their ratio."
          : "The times are the measured medians, and the change is their ratio.";
  if (AnyTime(network, [](const Difference& time) { return time.corrected; })) {
    text +=
        " The corrected change compares a layer's usual time, after changes in the machine's own "
        "speed are taken out.";
  }
  if (AnyTime(network, [](const Difference& time) { return time.of_fastest; })) {
    text += " \"Fastest\" compares each run's fastest time, which varies less.";
  }
  if (AnyTime(network, [](const Difference& time) { return time.of_slow_times; })) {
    text +=
        " \"Slow times\" compares each run's 80th percentile, because the slowdown comes and goes.";
  }
  return text;
}

std::string DescribeSuspects(const NetworkComparison& network) {
  std::vector<std::string> suspects;
  const auto add = [&](std::string_view name, const Difference& time) {
    if (!time.suspect) return;
    suspects.push_back(time.change
                           ? fmt::format("{} ({}{})", name, time.corrected ? "corrected " : "",
                                         FormatChange(*time.change))
                           : std::string(name));
  };
  add("the whole inference", network.inference);
  for (const std::size_t i : network.ranking) {
    if (!network.layers[i].ignored) add(DisplayName(network.layers[i]), network.layers[i].time);
  }
  return ListSentence("These may be slower, but it could not be confirmed", std::move(suspects));
}

std::string DescribeIgnored(const NetworkComparison& network) {
  std::vector<std::string> names;
  for (const std::size_t i : network.ranking) {
    if (network.layers[i].ignored) names.push_back(DisplayName(network.layers[i]));
  }
  return ListSentence("These layers are ignored, as the settings ask", std::move(names));
}

std::string DescribePower(const NetworkComparison& network) {
  if (!network.inference.detectable) return "";
  std::string text = "Smallest slowdown that these runs could find: ";
  if (network.layer_detectable) {
    text += FormatChange(*network.layer_detectable) + " in a typical layer, and ";
  }
  text += FormatChange(*network.inference.detectable) + " in the whole inference.";
  for (const PowerStep& step : network.more_runs) {
    text += fmt::format(" With {} runs a side, it would be about {}{}.", step.runs,
                        step.layer ? FormatChange(*step.layer) + " and " : "",
                        FormatChange(step.inference.value_or(0)));
  }
  return text;
}

}  // namespace

std::string DescribeInputs(const Comparison& comparison) {
  const std::size_t new_runs = comparison.new_runs.size();
  if (comparison.base_runs.empty()) return FormatCount(new_runs, "run") + " and no base";
  const std::string runs =
      comparison.paired
          ? FormatCount(new_runs, "pair") + " of runs"
          : fmt::format("{} against {}", FormatCount(comparison.base_runs.size(), "base run"),
                        FormatCount(new_runs, "new run"));
  return fmt::format("{}, threshold {}", runs, FormatPercent(comparison.threshold));
}

std::string BudgetSubject(const Comparison& comparison, const BudgetCheck& check) {
  if (!check.layer) return std::string(kWholeInference);
  return DisplayName(comparison.networks[check.network].layers[*check.layer]);
}

std::vector<std::string> Explanations(const NetworkComparison& network) {
  std::vector<std::string> sentences = {DescribeStatistics(network), DescribeSuspects(network),
                                        DescribeIgnored(network), DescribePower(network)};
  std::erase(sentences, "");
  return sentences;
}

TextTable BudgetTable(const Comparison& comparison) {
  constexpr std::array<const char*, 3> kVerdicts = {"within", "over", "not checked"};
  TextTable table({{.title = "budget of", .shrinks = true},
                   {.title = "in", .shrinks = true},
                   {"statistic"},
                   {"limit", TextTable::Align::kRight},
                   {"measured", TextTable::Align::kRight},
                   {"verdict"}});
  for (const BudgetCheck& check : comparison.budgets) {
    table.AddRow({{BudgetSubject(comparison, check)},
                  {comparison.networks.size() > 1 ? comparison.networks[check.network].name : ""},
                  {std::string(NameOf(check.statistic))},
                  {FormatDuration(check.limit)},
                  {check.measured ? FormatDuration(*check.measured) : ""},
                  {kVerdicts.at(static_cast<std::size_t>(check.verdict)), InkOf(check.verdict)}});
  }
  return table;
}

Ink InkOf(GateVerdict verdict) {
  if (verdict == GateVerdict::kPass) return Ink::kGreen;
  return verdict == GateVerdict::kRegression ? Ink::kRed : Ink::kYellow;
}

}  // namespace inferlap::diff
