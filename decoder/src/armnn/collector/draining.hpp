// The collector's draining thread. It waits for nothing but its sockets.
#pragma once

#include <vector>

#include "armnn/collector/socket.hpp"
#include "armnn/collector/spool.hpp"
#include "inferlap/decoder/armnn/collector.hpp"

namespace inferlap::collector {

// Serves peers until the flag `stop` is raised, then asks them to stop reporting. Returns the
// sockets of the applications that are still there and have fallen silent.
std::vector<Descriptor> DrainSockets(Descriptor listener, const Descriptor& stop,
                                     const CollectorOptions& options, Spool& spool);

}  // namespace inferlap::collector
