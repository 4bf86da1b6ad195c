// Joins a second profile of the same process, such as a profiler report to a capture.
#pragma once

#include "inferlap/model/model.hpp"

namespace inferlap {

// The first, with all that the second adds. Its own times stay as they are.
// Throws Error, naming both inputs and the cause, if they do not belong together.
Model JoinReport(Model capture, const Model& report);

}  // namespace inferlap
