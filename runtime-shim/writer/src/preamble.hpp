// What every capture begins with: metadata, both directories, and the well-known labels.
#pragma once

#include "encoder.hpp"
#include "inferlap/writer/timeline_writer.hpp"

namespace inferlap::writer {

// Throws Error if the options do not fit their packets.
void WritePreamble(const Options& options, Encoder& encoder);

}  // namespace inferlap::writer
