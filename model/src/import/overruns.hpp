// Checks that the layers fit into their inferences. It runs after every importer.
#pragma once

#include "inferlap/model/model.hpp"

namespace inferlap {

// Notes the inferences that are shorter than the layers inside them.
void NoteLayersThatOverrun(Model& model);

}  // namespace inferlap
