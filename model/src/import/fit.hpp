// A check of any input's times against each other, whatever its importer knew of them.
#pragma once

#include "inferlap/model/model.hpp"

namespace inferlap {

// Notes the inferences that are shorter than the layers inside them.
void NoteLayersThatCannotFit(Model& model);

}  // namespace inferlap
