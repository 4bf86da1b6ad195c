// Reduces the runs of each build to one value, its level, and says how far that can be trusted. All
// times here are natural logarithms.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "history/tracks.hpp"

namespace inferlap::history {

struct Level {
  std::size_t build = 0;
  double value = 0;     // Corrected for the machine.
  double variance = 0;  // Of `value`.
  double machine = 0;
  bool on_other_backend = false;
  double runs = 0;
  double run_variance = 0;  // The variance that was observed between its runs.
};

struct Levels {
  std::vector<Level> builds;
  double run_variance = 0;  // The variance between the runs of a build, pooled over all builds.
  double degrees_of_freedom = 0;  // Of `run_variance`.
};

// Does not set Level::variance. SetVariances does that.
Levels LevelsOf(std::span<const Reading> readings);
// Sets Level::variance. A few runs may agree by luck, so no layer is taken to be steadier than the
// longest layers usually are, or than layers that take about as long.
void SetVariances(std::span<Levels> layers);

// The builds from `first` to `last`.
struct BuildRange {
  std::size_t first = 0;
  std::size_t last = 0;
};

// How a time differs between two ranges of builds.
struct Shift {
  double size = 0;
  double error = 0;
  double machine = 0;  // How the machine differs between them.
  double time = 0;     // The longer of the two.
};

// Returns nothing if either range has no time.
std::optional<Shift> ShiftBetween(const Levels& levels, BuildRange before, BuildRange after);

}  // namespace inferlap::history
