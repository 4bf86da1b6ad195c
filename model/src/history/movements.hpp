// Finds the steps and the creep in one row of builds. Whom to blame is decided elsewhere.
#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "history/levels.hpp"
#include "inferlap/model/history.hpp"

namespace inferlap::history {

struct Movement {
  HistoryChangeKind kind = HistoryChangeKind::kStep;
  BuildRange builds;  // From the first that has any of it to the first that has all of it.
  double from = 0;
  double to = 0;
  // The builds that show its two ends best, in which to look at other layers.
  BuildRange before;
  BuildRange after;
  bool on_other_backend = false;

  [[nodiscard]] double Size() const { return to - from; }
};

struct Search {
  double margin = 0;  // The smallest movement to report.
  double risk = 0;    // Of finding any in a row that never changed.
  // Builds at which something else is known to have changed. A step there needs less evidence.
  const std::set<std::size_t>* suspects = nullptr;
};

struct Course {
  std::vector<double> fitted;  // One for each level.
  std::vector<Movement> movements;
};

Course FindMovements(const Levels& levels, const Search& search);

}  // namespace inferlap::history
