// Joins a profiler report to a capture of the same process. The capture knows the layers' names and
// connections; the report knows their operators, kernels and shapes.
#pragma once

#include "inferlap/model/model.hpp"

namespace inferlap {

// The capture, with all that the report adds. Its own times stay as they are.
// Throws Error, naming both inputs and the cause, if they do not belong together.
Model JoinReport(Model capture, const Model& report);

}  // namespace inferlap
