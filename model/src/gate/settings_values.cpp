// Reads the values of the gate's settings, as they are written in flags and in files.
#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "inferlap/decoder/error.hpp"
#include "inferlap/model/gate_settings.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::gate {
namespace {

struct Quantity {
  double number = 0;
  std::string_view unit;
};

std::string_view WithoutSpaces(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

// Splits the text into a number and what follows it. A negative or absurd number gives nothing.
std::optional<Quantity> ReadQuantity(std::string_view text) {
  constexpr double kLargest = 1e15;
  text = WithoutSpaces(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || std::isnan(number) || std::signbit(number) || number > kLargest) {
    return std::nullopt;
  }
  return Quantity{number, WithoutSpaces(text.substr(static_cast<std::size_t>(end - text.data())))};
}

}  // namespace
}  // namespace inferlap::gate

namespace inferlap {

double ParsePercentage(std::string_view text) {
  const auto quantity = gate::ReadQuantity(text);
  if (!quantity || (!quantity->unit.empty() && quantity->unit != "%")) {
    throw Error(fmt::format("\"{}\" is not a percentage such as 5%", text));
  }
  const double number = quantity->number;
  if (quantity->unit.empty() && number > 0 && number < 1) {
    throw Error(
        fmt::format("{0:g} could mean {1:g}% or {0:g}%: write one of those", number, number * 100));
  }
  return number / 100;
}

double ParseTimeLimit(std::string_view text) {
  if (const std::optional<double> time = ParseDuration(text)) return *time;
  throw Error(
      fmt::format("\"{}\" is not a time with its unit (ns, us, ms or s), such as 12.5ms", text));
}

LayerRule ParseLayerThreshold(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string_view::npos || equals == 0) {
    throw Error(fmt::format("\"{}\" is not PATTERN=PERCENT, such as 'block*/add=20%'", text));
  }
  return {.pattern = std::string(text.substr(0, equals)),
          .threshold = ParsePercentage(text.substr(equals + 1))};
}

Budget ParseBudget(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  std::string_view statistic = text.substr(0, equals);
  Budget budget;
  if (const std::size_t colon = statistic.rfind(':'); colon != std::string_view::npos) {
    budget.pattern = statistic.substr(0, colon);
    statistic.remove_prefix(colon + 1);
  }
  if (equals == std::string_view::npos || (statistic != "median" && statistic != "p99")) {
    throw Error(fmt::format(
        "\"{}\" is not a budget such as median=12ms, p99=20ms or 'stem:median=400us'", text));
  }
  budget.statistic = statistic == "median" ? BudgetStatistic::kMedian : BudgetStatistic::kP99;
  budget.limit = ParseTimeLimit(text.substr(equals + 1));
  return budget;
}

}  // namespace inferlap
