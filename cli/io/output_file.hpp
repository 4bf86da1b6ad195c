// Where a result goes. A file appears whole or not at all, and an older one survives a failure.
#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "commands/command.hpp"

namespace inferlap::cli {

// Calls `write` with a stream to a temporary file, then renames that to `path`. "-" is standard
// output, and a name that ends in .gz is compressed. A failed write throws Error from the stream.
void WriteOutput(const std::string& path, const std::function<void(std::ostream&)>& write);

// Throws Error if `path` is one of the inputs, or cannot be written. Call it before long work.
void CheckOutput(const std::string& path, const std::vector<std::string>& inputs);

// For a command that analyses. As CheckOutput, but unless `force` it also refuses to replace what a
// runtime recorded, which a slip such as `-o *.json` would destroy.
void CheckAnalysisOutput(const std::string& path, const std::vector<std::string>& inputs,
                         bool force);
// --force, for CheckAnalysisOutput.
void DeclareForce(CLI::App& command, bool& force);

// As WriteOutput, but a reader of standard output that leaves early, as `head` does, is no failure.
// Returns whether all was written.
bool WriteUntilReaderLeaves(const std::string& path,
                            const std::function<void(std::ostream&)>& write);

}  // namespace inferlap::cli
