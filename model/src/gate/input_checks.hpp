// Checks that the runs are fit to be compared. A fault that prevents a verdict is added to the
// comparison's obstacles, and any other to its notes.
#pragma once

#include <span>

#include "gate/match_runs.hpp"
#include "inferlap/model/comparison.hpp"

namespace inferlap::gate {

// Adds an obstacle for each run that lost data, and returns whether any did.
bool ReportLosses(std::span<const RunSample> runs, Comparison& comparison);

// Notes runs that were given twice, a side with only one run, and operators that a back end refuses
// only in the new build.
void NoteRuns(std::span<const RunSample> base_runs, std::span<const RunSample> new_runs,
              Comparison& comparison);

// Notes layers that some runs of a side lack, and layers whose time is that of queueing or waiting.
void NoteNetwork(const MatchedNetwork& matched, const NetworkComparison& network,
                 Comparison& comparison);

bool HasEnoughInferences(const Distribution& side);
// Returns whether both sides have enough inferences, and adds an obstacle if they do not.
bool CanBeJudged(const NetworkComparison& network, Comparison& comparison);

}  // namespace inferlap::gate
