// What every command is: a function that declares its arguments and returns the work to do.
#pragma once

#include <CLI/CLI.hpp>

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace inferlap::cli {

enum class Exit {
  kDone = 0,
  kFound = 1,         // Damage, loss or a regression.
  kFailed = 2,        // Wrong usage, unreadable input or failed output.
  kInconclusive = 3,  // The gate could not judge.
};

// Runs once the arguments are parsed. An exception is printed and ends in Exit::kFailed.
using Action = std::function<Exit()>;

struct Command {
  const char* name;
  const char* description;
  Action (*declare)(CLI::App&);
};

// Puts the commands below `parent`. The action is the chosen one's, or else shows the help.
Action DeclareCommands(CLI::App& parent, std::span<const Command> commands);

// Accepts the name of any row of a table of formats.
template <typename Formats>
CLI::Validator OneOf(const Formats& formats) {
  std::vector<std::string> names;
  for (const auto& format : formats) names.emplace_back(format.name);
  return CLI::IsMember(names);
}

// One per file in commands/, and one row each in main.cpp.
Action DeclareSummary(CLI::App& command);
Action DeclareExport(CLI::App& command);
Action DeclareView(CLI::App& command);
Action DeclareCompare(CLI::App& command);
Action DeclareDump(CLI::App& command);
Action DeclareCheck(CLI::App& command);
Action DeclareManual(CLI::App& command);
Action DeclareDiff(CLI::App& command);
Action DeclareBench(CLI::App& command);
Action DeclareHistory(CLI::App& command);
Action DeclareRun(CLI::App& command);
Action DeclareRecord(CLI::App& command);

}  // namespace inferlap::cli
