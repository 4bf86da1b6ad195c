// Reads from the layers how slow the machine was in every run of a series, as the gate does for two
// builds.
#pragma once

#include <vector>

#include "history/tracks.hpp"

namespace inferlap::history {

// Sets Reading::machine in every layer. Returns a reading for each run that has enough layers. Its
// usual time is the machine's slowness on the back end with the most work.
std::vector<Reading> ReadMachine(NetworkTrack& network);

}  // namespace inferlap::history
