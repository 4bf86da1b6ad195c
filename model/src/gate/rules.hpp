// Applies the settings to a comparison: thresholds, ignored layers and budgets.
#pragma once

#include <span>
#include <string>

#include "gate/lineup.hpp"
#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::gate {

// Sets every threshold and `ignored`, and notes each pattern that matches nothing.
void ApplyRules(const GateSettings& settings, Comparison& comparison);

// `lineups` has one for each of the comparison's networks.
void CheckBudgets(const GateSettings& settings, std::span<const Lineup> lineups,
                  Comparison& comparison);

// Whether a side has the inferences to be judged.
bool HasEnoughInferences(const Distribution& side);
std::uint64_t InferencesNeeded(const Distribution& side);

// What to call a layer, or the inference if that is null, in a message.
std::string Subject(const Comparison& comparison, const NetworkComparison& network,
                    const LayerComparison* layer);

}  // namespace inferlap::gate
