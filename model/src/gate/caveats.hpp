// What the inputs cannot show, and what else a reader of the comparison should know.
#pragma once

#include <span>

#include "gate/lineup.hpp"
#include "inferlap/model/comparison.hpp"

namespace inferlap::gate {

// Adds an obstacle for each run that lost data, and returns whether there was one.
bool ReportLosses(std::span<const RunSample> runs, Comparison& comparison);

// Notes runs that were given twice, and refusals that only the new build's log has.
void NoteRuns(std::span<const RunSample> base_runs, std::span<const RunSample> new_runs,
              Comparison& comparison);

// Notes what only some runs have, and layers whose times are not their own.
void NoteNetwork(const Lineup& lineup, const NetworkComparison& network, Comparison& comparison);

// Whether a side has the inferences to be judged.
bool HasEnoughInferences(const Distribution& side);
// Whether both sides have. Adds an obstacle if not.
bool CanBeJudged(const NetworkComparison& network, Comparison& comparison);

}  // namespace inferlap::gate
