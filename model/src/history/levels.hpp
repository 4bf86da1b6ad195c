// Reduces the runs of each build to one value, and says how far that can be trusted. All is in
// natural logarithms of time.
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
  double run_variance = 0;  // Between its runs, as observed.
};

struct Levels {
  std::vector<Level> builds;
  double run_variance = 0;  // Over all builds.
  double freedom = 0;       // The degrees of freedom of that.
};

// Leaves Level::variance to SetVariances.
Levels LevelsOf(std::span<const Reading> readings);
// A few runs may agree by luck, so no layer is taken to be steadier than the longest ones usually
// are, or than those of about its own time.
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

// None if either range has no time.
std::optional<Shift> ShiftBetween(const Levels& levels, BuildRange before, BuildRange after);

}  // namespace inferlap::history
