// The collector's writing thread.
#pragma once

#include "armnn/collector/spool.hpp"
#include "inferlap/decoder/armnn/collector.hpp"

namespace inferlap::collector {

// Empties the spool into the outputs until its end. Their exceptions become the spool's failure.
void WriteSpool(Spool& spool, const Collector::OpenOutput& open);

}  // namespace inferlap::collector
