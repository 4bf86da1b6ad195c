// Guards what a slip in -o, such as `-o *.json`, would destroy. Commands call it before long work.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace inferlap::cli {

// The name of the process in the captures that `inferlap run` writes.
inline constexpr std::string_view kOwnProcessName = "inferlap";

// Throws Error if `path` is one of the inputs or cannot be written. Unless `force` is given, it
// also throws if the file holds a profile.
void CheckOutput(const std::string& path, const std::vector<std::string>& inputs, bool force);

// As CheckOutput, for `run` and `manual`. Scripts rely on those to replace any file, so a profile
// only gets a warning, and one that `run` wrote gets none.
void CheckOutputLeniently(const std::string& path, const std::vector<std::string>& inputs);

}  // namespace inferlap::cli
