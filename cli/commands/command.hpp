// What every command is: a function that declares its arguments and returns the work to do.
#pragma once

#include <CLI/CLI.hpp>

#include <functional>
#include <initializer_list>
#include <string_view>

namespace inferlap::cli {

enum class Exit {
  kDone = 0,
  kFound = 1,         // Damage, loss or a regression.
  kFailed = 2,        // Wrong usage, unreadable input or failed output.
  kInconclusive = 3,  // The gate could not judge.
};

// Runs once the arguments are parsed. An exception is printed and ends in Exit::kFailed.
using Action = std::function<Exit()>;

// Adds a paragraph to the start of the command's help, and examples to its end.
void Explain(CLI::App& command, std::string_view paragraph,
             std::initializer_list<std::string_view> examples);

// Each has a file in commands/, and a row in program.cpp.
Action DeclareSummary(CLI::App& command);
Action DeclareExport(CLI::App& command);
Action DeclareView(CLI::App& command);
Action DeclareCompare(CLI::App& command);
Action DeclareDump(CLI::App& command);
Action DeclareCheck(CLI::App& command);
Action DeclareManual(CLI::App& command);
Action DeclareDiff(CLI::App& command);
Action DeclareBench(CLI::App& command);
Action DeclareHistoryAdd(CLI::App& command);
Action DeclareHistoryShow(CLI::App& command);
Action DeclareHistoryList(CLI::App& command);
Action DeclareHistoryRemove(CLI::App& command);
Action DeclareHistoryPrune(CLI::App& command);
Action DeclareRun(CLI::App& command);
Action DeclareRecord(CLI::App& command);

}  // namespace inferlap::cli
