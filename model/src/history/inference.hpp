// What the history reads from the times of whole inferences.
#pragma once

#include <vector>

#include "history/levels.hpp"
#include "history/tracks.hpp"

namespace inferlap::history {

// An inference's own time holds every interruption, and the correction knows nothing of those. So
// its usual time is that of its layers, and of what lies between them. Call ReadMachine first.
std::vector<Reading> InferenceReadings(const NetworkTrack& network);

// How far those interruptions take an inference's median above its usual time.
Levels LoadOf(std::vector<Reading> inferences);

// How far an inference's median lies above its fastest, as a quantile over the runs: what the
// machine's speed does even within one run.
double Swing(const NetworkTrack& network, double fraction);

}  // namespace inferlap::history
