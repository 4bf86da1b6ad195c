// The layout of Arm NN's JSONTimelineDecoder.
#pragma once

#include "inferlap/exporters/export.hpp"

namespace inferlap {

void WriteArmnnText(const Model& model, const ExportOptions& options, std::ostream& out);

}  // namespace inferlap
