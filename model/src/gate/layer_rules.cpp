#include "gate/layer_rules.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include "gate/naming.hpp"

namespace inferlap::gate {

// The pattern is also tried as plain text, because names may hold brackets and backslashes.
bool PatternFits(const std::string& pattern, const std::string& name, std::uint32_t occurrence) {
  return pattern == name || pattern == NumberedName(name, occurrence) ||
         fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

LayerSettings LayerRules::For(const std::string& name, std::uint32_t occurrence) {
  LayerSettings layer{.threshold = settings_.threshold};
  for (std::size_t i = 0; i < settings_.rules.size(); ++i) {
    const LayerRule& rule = settings_.rules[i];
    if (!PatternFits(rule.pattern, name, occurrence)) continue;
    matched_[i] = true;
    layer = {rule.threshold.value_or(layer.threshold), rule.ignore.value_or(layer.ignored)};
  }
  return layer;
}

void LayerRules::NoteUnmatchedPatterns(std::vector<GateMessage>& notes) const {
  for (std::size_t i = 0; i < settings_.rules.size(); ++i) {
    if (matched_[i]) continue;
    notes.push_back({"unmatched-pattern", fmt::format("The pattern \"{}\" matches no layer.",
                                                      settings_.rules[i].pattern)});
  }
}

}  // namespace inferlap::gate
