// What layers that are in only one build mean for the verdict.
#pragma once

#include "gate/conclusion.hpp"
#include "gate/lineup.hpp"
#include "inferlap/model/comparison.hpp"

namespace inferlap::gate {

// A layer next to removed ones may have been fused with them. Raises its threshold by their time.
void AllowForFusion(NetworkComparison& network);

// Sets NetworkComparison::added_work, and fails the added layers if that is surely beyond the whole
// inference's threshold. The other layers must have their verdicts.
void JudgeAddedWork(const Lineup& lineup, const Case& inference, NetworkComparison& network);

}  // namespace inferlap::gate
