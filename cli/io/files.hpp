// Small chores with files that several commands share.
#pragma once

#include <cstddef>
#include <string>

namespace inferlap::cli {

// "-" is standard input. Throws Error if it cannot be read, or is larger than `max_bytes`.
std::string ReadSmallFile(const std::string& path, std::size_t max_bytes);

// A new folder that only the user can read. Its path holds nothing that a shell would interpret.
std::string MakePrivateFolder();

}  // namespace inferlap::cli
