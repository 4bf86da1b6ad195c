// Finds the steps and the creep in one time over the builds. machine_or_build.hpp decides what
// caused them.
#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "history/levels.hpp"
#include "inferlap/model/history.hpp"

namespace inferlap::history {

struct Movement {
  HistoryChangeKind kind = HistoryChangeKind::kStep;
  BuildRange builds;  // From the first build that has any of it to the first that has all of it.
  double from = 0;
  double to = 0;
  // The builds that best show the time before it and after it. Other layers are compared there.
  BuildRange before;
  BuildRange after;
  bool on_other_backend = false;

  [[nodiscard]] double Size() const { return to - from; }
};

struct MovementSearch {
  double margin = 0;  // The smallest movement to report.
  double risk = 0;    // The risk of finding a movement in a time that never changed.
  // Builds at which something else is known to have changed. A step there needs less evidence.
  const std::set<std::size_t>* changed_builds = nullptr;
};

struct FittedMovements {
  std::vector<double> fitted;  // One for each level.
  std::vector<Movement> movements;
};

FittedMovements FindMovements(const Levels& levels, const MovementSearch& search);

}  // namespace inferlap::history
