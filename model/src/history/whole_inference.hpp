// Prepares the times of whole inferences for the history.
#pragma once

#include <vector>

#include "history/levels.hpp"
#include "history/tracks.hpp"

namespace inferlap::history {

// An inference's measured time includes every interruption, which the correction cannot take out.
// So its usual time is the sum of its layers' usual times and the time between them. Call
// ReadMachine first.
std::vector<Reading> InferenceReadings(const NetworkTrack& network);

// The load from other programs: how far their interruptions take an inference's median above its
// usual time.
Levels LoadOf(std::vector<Reading> inferences);

// Shows how much the machine's speed varies even within one run. It is the distance from a run's
// fastest inference to its median, at the quantile `fraction` of all runs.
double VariationWithinRuns(const NetworkTrack& network, double fraction);

}  // namespace inferlap::history
