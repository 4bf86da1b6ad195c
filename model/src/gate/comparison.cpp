#include "inferlap/model/comparison.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "gate/naming.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap {

std::string_view NameOf(GateVerdict verdict) {
  constexpr std::array<std::string_view, 3> kNames = {"pass", "regression", "inconclusive"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::string_view NameOf(ChangeVerdict verdict) {
  constexpr std::array<std::string_view, 6> kNames = {"same",  "slower",  "faster",
                                                      "added", "removed", "unclear"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::string_view NameOf(BudgetStatistic statistic) {
  return statistic == BudgetStatistic::kMedian ? "median" : "p99";
}

std::string DisplayName(const LayerComparison& layer) {
  return gate::NumberedName(layer.name, layer.occurrence);
}

std::string FormatChange(double fraction) {
  const double percent = fraction * 100;
  if (std::abs(percent) < 0.05) return "0.0%";
  if (percent >= 899.5) return fmt::format("×{:.{}f}", 1 + fraction, fraction < 98.95 ? 1 : 0);
  return fmt::format("{:+.{}f}%", percent, percent < 99.95 ? 1 : 0);
}

std::optional<double> MeasuredChange(const Difference& time) {
  if (time.before.count == 0 || time.after.count == 0) return std::nullopt;
  if (time.after.median == time.before.median) return 0;
  if (time.before.median <= 0) return std::nullopt;
  return time.after.median / time.before.median - 1;
}

std::string DescribeChange(const Difference& time) {
  if (time.before.count == 0 && time.after.count == 0) return "";
  if (time.before.count == 0) return FormatDuration(time.after.median);
  if (time.after.count == 0) return FormatDuration(time.before.median);
  std::string text =
      FormatDuration(time.before.median) + " to " + FormatDuration(time.after.median);
  const std::optional<double> measured = MeasuredChange(time);
  if (!measured) return text;

  std::string_view basis;
  if (time.corrected) basis = "corrected for the machine";
  if (time.of_fastest) basis = "in each run's fastest time";
  if (time.of_slow_times) basis = "in each run's slow times";
  text += ", " + FormatChange(*measured);
  if (time.change && !basis.empty()) {
    text += fmt::format("; {}, {}", basis, FormatChange(*time.change));
  }
  if (const auto& interval = time.interval) {
    text += fmt::format(" ({} to {})", FormatChange(interval->low), FormatChange(interval->high));
  }
  return text;
}

std::string Describe(const LayerChange& change) {
  return fmt::format("{}: {} → {}", change.what, change.before, change.after);
}

}  // namespace inferlap
