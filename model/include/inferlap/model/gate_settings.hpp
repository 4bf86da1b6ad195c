// What the regression gate tolerates, and how users write that down.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/model/comparison.hpp"

namespace inferlap {

// A pattern is a layer's name, or a shell wildcard such as "block*/depthwise".
struct LayerRule {
  std::string pattern;
  std::optional<double> threshold;
  std::optional<bool> ignore;
};

// An absolute limit on the time of the whole inference, or of each layer that fits a pattern.
struct Budget {
  std::optional<std::string> pattern;  // It is empty for the whole inference.
  BudgetStatistic statistic = BudgetStatistic::kMedian;
  double limit = 0;  // In nanoseconds.
};

// Thresholds are fractions.
struct GateSettings {
  double threshold = 0.05;
  std::optional<double> inference_threshold;  // By default, `threshold`.
  // A layer's change counts only if it is at least this part of all layers' time.
  double min_impact = 0.0025;
  bool allow_fallback = false;
  std::optional<std::uint32_t> warmup;  // For SampleRun.
  std::vector<LayerRule> rules;         // A later rule overrides an earlier one.
  std::vector<Budget> budgets;
  // A slower tail or first inference fails the gate only if it has a threshold here.
  std::optional<double> tail_threshold;
  std::optional<double> first_threshold;
  // If there are any, each layer must run on one of them.
  std::vector<std::string> required_backends;
};

// Each of these functions throws an Error that says what is wrong and how to write it.

// Reads a JSON document that follows docs/schemas/gate-1.json. Errors begin with `name`.
GateSettings ParseGateSettings(std::string_view json, std::string_view name);
// "5%" and "5" are 0.05. "0.05" could mean either, and is refused.
double ParsePercentage(std::string_view text);
// "1.5ms" is 1500000. The units are ns, us, µs, ms and s.
double ParseTimeLimit(std::string_view text);
// Reads "PATTERN=10%".
LayerRule ParseLayerThreshold(std::string_view text);
// Reads "p99=12ms" for the whole inference, or "PATTERN:median=500us" for layers.
Budget ParseBudget(std::string_view text);

}  // namespace inferlap
