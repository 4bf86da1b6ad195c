#include "diff/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "inferlap/model/units.hpp"

namespace inferlap::diff {
namespace {

constexpr std::string_view kWholeInference = "whole inference";

std::string MedianOf(const Distribution& side) {
  return side.count == 0 ? "" : FormatDuration(side.median);
}

bool IsNotable(const LayerComparison& layer) {
  const ChangeVerdict verdict = layer.time.verdict;
  return layer.time.fails || layer.time.suspect || layer.moved ||
         (verdict != ChangeVerdict::kSame && verdict != ChangeVerdict::kUnclear);
}

bool IsCorrected(const NetworkComparison& network) {
  return std::any_of(network.layers.begin(), network.layers.end(),
                     [](const LayerComparison& layer) { return layer.time.corrected; });
}

Ink VerdictInk(const Difference& time) {
  if (time.fails) return Ink::kRed;
  if (time.verdict == ChangeVerdict::kFaster) return Ink::kGreen;
  return time.verdict == ChangeVerdict::kSame ? Ink::kPlain : Ink::kYellow;
}

std::vector<TextTable::Cell> RowOf(const Comparison& comparison, std::string name,
                                   const Difference& time, std::optional<double> share,
                                   std::string remark) {
  const bool has_base = !comparison.base_runs.empty();
  return {{std::move(name), time.fails ? Ink::kBold : Ink::kPlain},
          {std::string(has_base ? NameOf(time.verdict) : ""), VerdictInk(time)},
          {MedianOf(time.before)},
          {MedianOf(time.after)},
          {time.change ? FormatChange(*time.change) : "", VerdictInk(time)},
          {DescribeInterval(time), Ink::kDim},
          {share ? FormatPercent(*share) : ""},
          {std::move(remark)}};
}

std::string DescribeSuspects(const NetworkComparison& network) {
  constexpr std::size_t kNamed = 5;
  std::vector<std::string> suspects;
  const auto add = [&](std::string_view name, const Difference& time) {
    if (!time.suspect) return;
    suspects.push_back(fmt::format("{} ({})", name, FormatChange(time.change.value_or(0))));
  };
  add("the whole inference", network.inference);
  for (const std::size_t i : network.ranking) {
    if (!network.layers[i].ignored) add(DisplayName(network.layers[i]), network.layers[i].time);
  }
  if (suspects.empty()) return "";
  if (const std::size_t count = suspects.size(); count > kNamed + 1) {
    suspects.resize(kNamed);
    suspects.push_back(fmt::format("and {} more", count - kNamed));
  }
  return fmt::format("Suspects that could not be confirmed: {}.", fmt::join(suspects, ", "));
}

std::string DescribePower(const NetworkComparison& network) {
  if (!network.inference.detectable) return "";
  std::string text = "Smallest slowdown that these runs could find: ";
  if (network.layer_detectable) {
    text += FormatChange(*network.layer_detectable) + " in a typical layer, ";
  }
  text += FormatChange(*network.inference.detectable) + " in the whole inference.";
  for (const PowerStep& step : network.more_runs) {
    text += fmt::format(" With {} runs a side, about {}{}.", step.runs,
                        step.layer ? FormatChange(*step.layer) + " and " : "",
                        FormatChange(step.inference.value_or(0)));
  }
  return text;
}

}  // namespace

std::string DescribeInputs(const Comparison& comparison) {
  const std::size_t new_runs = comparison.new_runs.size();
  if (comparison.base_runs.empty()) return FormatCount(new_runs, "run") + " against budgets";
  const std::string runs =
      comparison.paired
          ? FormatCount(new_runs, "pair") + " of runs"
          : fmt::format("{} against {}", FormatCount(comparison.base_runs.size(), "base run"),
                        FormatCount(new_runs, "new run"));
  return fmt::format("{}, threshold {}", runs, FormatPercent(comparison.threshold));
}

std::string DescribeInterval(const Difference& time) {
  if (!time.interval) return "";
  return FormatChange(time.interval->low) + " to " + FormatChange(time.interval->high);
}

std::string Remark(const LayerComparison& layer) {
  std::vector<std::string> remarks;
  if (layer.moved) {
    remarks.push_back(layer.backend_before + " → " + layer.backend_after);
  } else if (layer.fell_back) {
    remarks.push_back("on " + layer.backend_after);
  }
  if (layer.ignored) remarks.emplace_back("ignored");
  return fmt::format("{}", fmt::join(remarks, ", "));
}

std::string BudgetSubject(const Comparison& comparison, const BudgetCheck& check) {
  if (!check.layer) return std::string(kWholeInference);
  return DisplayName(comparison.networks[check.network].layers[*check.layer]);
}

std::vector<std::string> Explanations(const NetworkComparison& network) {
  std::vector<std::string> sentences = {
      IsCorrected(network)
          ? "Medians are as measured. Layers' changes have the machine's speed taken out."
          : "",
      network.inference.of_fastest
          ? "The whole inference's change is that of each run's fastest, which varies less."
          : "",
      DescribeSuspects(network), DescribePower(network)};
  std::erase(sentences, "");
  return sentences;
}

std::vector<std::size_t> LayersToShow(const NetworkComparison& network,
                                      std::optional<std::size_t> top) {
  constexpr std::size_t kMostNotable = 20;
  constexpr std::size_t kWhenNoneIsNotable = 5;
  std::vector<std::size_t> shown = network.ranking;
  const auto is_plain = [&](std::size_t i) { return !IsNotable(network.layers[i]); };
  if (!top && std::all_of(shown.begin(), shown.end(), is_plain)) top = kWhenNoneIsNotable;
  if (!top) std::erase_if(shown, is_plain);
  if (const std::size_t most = top.value_or(kMostNotable); most != 0 && most < shown.size()) {
    shown.resize(most);
  }
  return shown;
}

TextTable LayerTable(const Comparison& comparison, const NetworkComparison& network,
                     std::span<const std::size_t> layers) {
  constexpr auto kRight = TextTable::Align::kRight;
  TextTable table({{.title = "layer", .shrinks = true},
                   {"verdict"},
                   {"base", kRight},
                   {comparison.base_runs.empty() ? "median" : "new", kRight},
                   {IsCorrected(network) ? "corrected change" : "change", kRight},
                   {"95% interval", kRight},
                   {"share", kRight},
                   {"note"}});
  table.AddRow(RowOf(comparison, std::string(kWholeInference), network.inference, {}, ""));
  for (const std::size_t i : layers) {
    const LayerComparison& layer = network.layers[i];
    table.AddRow(RowOf(comparison, DisplayName(layer), layer.time, layer.share, Remark(layer)));
  }
  return table;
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
