// Finds which inferences of a capture are those of a report. Two runs of one program have the same
// layers and even the same GUIDs, so only their times tell them apart.
#pragma once

#include <vector>

#include "import/armnn/join/layer_match.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap::join {

struct InferencePair {
  InferenceId captured;
  InferenceId reported;
};

struct ExecutionPair {
  ExecutionId captured;
  ExecutionId reported;
};

// Gives the pairs in order, or none if the two are not of one run. Either may lack some inferences.
std::vector<InferencePair> MatchInferences(const NetworkInModel& capture,
                                           const NetworkInModel& report, const LayerMatch& layers);

// The finished executions that both sides have of one inference.
std::vector<ExecutionPair> MatchExecutions(const Model& capture, const Model& report,
                                           const LayerMatch& layers, const InferencePair& pair);

}  // namespace inferlap::join
