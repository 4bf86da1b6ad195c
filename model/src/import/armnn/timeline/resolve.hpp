// Turns all that one stream gathered into rows of the model.
#pragma once

#include "import/armnn/timeline/stream.hpp"
#include "inferlap/decoder/limits.hpp"

namespace inferlap::timeline {

// `guids_count_up` says whether a gap among the GUIDs means anything.
void Resolve(Stream& stream, const Limits& limits, bool guids_count_up);

}  // namespace inferlap::timeline
