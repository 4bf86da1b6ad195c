// Decides what added and removed layers mean for the verdict.
#pragma once

#include "gate/match_runs.hpp"
#include "gate/time_test.hpp"
#include "inferlap/model/comparison.hpp"

namespace inferlap::gate {

// A layer next to removed ones may have been fused with them, so this raises its threshold by their
// time.
void AllowForFusion(NetworkComparison& network);

// Sets NetworkComparison::added_work, and fails the added layers if it is surely above the whole
// inference's threshold. The other layers must have their verdicts already.
void JudgeAddedWork(const MatchedNetwork& matched, const TimeTest& inference,
                    NetworkComparison& network);

}  // namespace inferlap::gate
