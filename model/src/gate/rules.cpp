#include "gate/rules.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

namespace inferlap::gate {
namespace {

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

}  // namespace

// A name is tried as it stands too, because names hold brackets and backslashes of their own.
bool PatternFits(const std::string& pattern, const LayerComparison& layer) {
  return pattern == layer.name || pattern == DisplayName(layer) ||
         fnmatch(pattern.c_str(), layer.name.c_str(), 0) == 0;
}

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

}  // namespace inferlap::gate
