// Reads the machine's speed in every run of a series from the layers, as the gate does for two
// builds.
#pragma once

#include <vector>

#include "history/tracks.hpp"

namespace inferlap::history {

// Sets Reading::machine in every layer. Returns a reading for each run, whose usual time is the
// machine's slowness on the back end with the most work, or none if no run has enough layers.
std::vector<Reading> ReadMachine(NetworkTrack& network);

}  // namespace inferlap::history
