// Makes GPU work cost what its kernels took, rather than the time to queue it or to wait for it.
#pragma once

#include "inferlap/model/model.hpp"

namespace inferlap::report {

// Fills Model::costs from the kernel runs and the waits, in each network whose GPU timers were on
// and whose inferences all have them. Leaves it empty if there is no such network.
void SetGpuCosts(Model& model);

}  // namespace inferlap::report
