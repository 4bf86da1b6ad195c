// Finds slowdowns that come and go. They leave a layer's usual time as it is, and widen the
// distance from that to its slow times.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gate/estimate.hpp"
#include "gate/match_runs.hpp"

namespace inferlap::gate {

// Returns an estimate for each of the peers, or none at all if the runs are too few or too short.
// `peers` are positions in `matched.layers`, and `speed_peers` are positions in `peers`.
// `usual_shifts` says how each peer's usual time changed. The risk is divided among
// `tested_layers`.
std::vector<Estimate> SlowTimeEstimates(const MatchedNetwork& matched,
                                        std::span<const std::size_t> peers,
                                        std::span<const std::size_t> speed_peers,
                                        std::span<const double> usual_shifts,
                                        std::size_t tested_layers);

}  // namespace inferlap::gate
