// Applies the settings' thresholds and ignored layers to a comparison.
#pragma once

#include <string>

#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::gate {

bool PatternFits(const std::string& pattern, const LayerComparison& layer);

// Sets every threshold and `ignored`, and notes each pattern that matches nothing.
void ApplyRules(const GateSettings& settings, Comparison& comparison);

}  // namespace inferlap::gate
