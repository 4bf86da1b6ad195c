#include "inferlap/model/comparison.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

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
  return layer.occurrence == 0 ? layer.name : fmt::format("{} #{}", layer.name, layer.occurrence);
}

std::string FormatChange(double fraction) {
  const double percent = fraction * 100;
  if (std::abs(percent) < 0.05) return "0.0%";
  return fmt::format("{:+.{}f}%", percent, percent < 99.95 ? 1 : 0);
}

}  // namespace inferlap
