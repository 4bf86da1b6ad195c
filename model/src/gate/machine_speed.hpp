// Reads the machine's speed from the layers that share it, and takes it out of their times. The
// gate and the history both do this.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gate/numbers.hpp"

namespace inferlap::gate {

// With fewer layers than this, their own changes cannot be told from the machine's.
inline constexpr std::size_t kFewestPeers = 8;

// With fewer runs than this on a side, an unusual run cannot be told from the others.
inline constexpr std::size_t kRunsToSpotOutlier = 3;

// Chooses the speed layers, from which the machine's speed is read, and returns their positions.
// They are the longest layers, because those are the steadiest. `times` are in nanoseconds. A layer
// whose time is 0 is chosen only if there are too few others.
std::vector<std::size_t> SpeedLayers(const Values& times);

// Each of `layers` has the logarithm of its time on every occasion, such as an inference or a run.
// This finds how much slower than usual the speed layers were on each occasion, subtracts that from
// all layers, and returns it. A layer's usual time is the quantile `usual` of its times.
Values RemoveSpeed(std::span<Values> layers, std::span<const std::size_t> speed_layers,
                   double usual);

}  // namespace inferlap::gate
