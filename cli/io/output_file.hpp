// Where a result goes. A file appears whole or not at all, and an older one survives a failure.
#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

namespace inferlap::cli {

// Calls `write` with a stream to a temporary file, then renames that to `path`. "-" is standard
// output, and a name that ends in .gz is compressed. A failed write throws Error from the stream.
void WriteOutput(const std::string& path, const std::function<void(std::ostream&)>& write);

// As WriteOutput, but a reader of standard output that leaves early, as `head` does, is no failure.
// Returns whether all was written.
bool WriteUntilReaderLeaves(const std::string& path,
                            const std::function<void(std::ostream&)>& write);

// Throws Error if `path` is one of the inputs, or cannot be written.
void CheckWritable(const std::string& path, const std::vector<std::string>& inputs);

// Devices, pipes and open descriptors cannot be renamed over, and hold nothing to protect.
bool IsWrittenInPlace(const std::string& path);

}  // namespace inferlap::cli
