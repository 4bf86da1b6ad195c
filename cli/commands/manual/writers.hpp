// The forms in which the program describes itself. Each has a file in this folder.
#pragma once

#include <iosfwd>
#include <memory>

#include "commands/manual/reference.hpp"

namespace inferlap::cli {

std::shared_ptr<CLI::Formatter> MakeHelpFormatter();

void WriteManPage(const CommandEntry& program, std::ostream& out);
void WriteBashCompletions(const CommandEntry& program, std::ostream& out);
void WriteZshCompletions(const CommandEntry& program, std::ostream& out);
void WriteFishCompletions(const CommandEntry& program, std::ostream& out);

}  // namespace inferlap::cli
