// Gives each layer that both builds have its verdict.
#pragma once

#include <map>
#include <vector>

#include "gate/conclusion.hpp"
#include "gate/lineup.hpp"
#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::gate {

// `network` must have its distributions and thresholds. Returns the case of each layer that was
// judged, by its position.
std::map<std::size_t, Case> JudgeLayers(const Lineup& lineup, const GateSettings& settings,
                                        bool paired, NetworkComparison& network,
                                        std::vector<GateMessage>& notes);

}  // namespace inferlap::gate
