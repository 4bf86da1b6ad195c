// The arguments that say what a result holds, and where it goes.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "commands/command.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap::cli {

struct OutputArguments {
  std::string format;  // Empty if the path is to decide.
  std::string path = "-";
  bool force = false;
};

// --format, -o and --force, for a command that writes a table unless it is told otherwise.
void DeclareOutput(CLI::App& command, OutputArguments& output,
                   const std::vector<std::string>& formats);
void DeclareForce(CLI::App& command, bool& force);
// For a command that has "text" or "table" as its first format, and no -o.
void DeclareFormat(CLI::App& command, std::string& format, const std::vector<std::string>& formats);
void DeclareTop(CLI::App& command, std::optional<std::size_t>& top, const std::string& help);

struct Grouping {
  GroupBy by = GroupBy::kLayer;
  std::optional<std::size_t> depth;

  // Throws Error if the two do not go together.
  void Check() const;
};

// --by and --depth.
void DeclareGrouping(CLI::App& command, Grouping& grouping, const std::vector<GroupBy>& choices);

// Warns if a table is about to be written under a name that promises a page, a trace or the like.
void WarnIfTableIsMisnamed(const OutputArguments& output, std::string_view chosen_format);

// For an output whose name picks none of the `formats`.
Error UnknownExtension(const std::string& path, const std::vector<std::string>& formats);

}  // namespace inferlap::cli
