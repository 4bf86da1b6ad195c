// Gives a verdict to each layer that both builds have.
#pragma once

#include <map>
#include <vector>

#include "gate/match_runs.hpp"
#include "gate/time_test.hpp"
#include "inferlap/model/comparison.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::gate {

// `network` must have its distributions and thresholds. Returns the test of each layer that was
// judged, by the layer's position.
std::map<std::size_t, TimeTest> JudgeLayers(const MatchedNetwork& matched,
                                            const GateSettings& settings, bool paired,
                                            NetworkComparison& network,
                                            std::vector<GateMessage>& notes);

}  // namespace inferlap::gate
