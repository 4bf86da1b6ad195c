// The tree of commands, and the way from a command line to the one that it names.
#pragma once

#include <cstdint>
#include <vector>

#include "commands/command.hpp"

namespace inferlap::cli {

class Program {
 public:
  // Declaring the options of every command takes longer than reading a small profile, so only the
  // man page and the completions ask for it.
  enum class Declare : std::uint8_t { kChosenCommand, kEveryCommand };

  explicit Program(Declare declare);

  [[nodiscard]] const CLI::App& Root() const { return root_; }

  // Parses the arguments, and does what they ask. It needs kChosenCommand.
  Exit Run(int argc, char** argv);

  struct Command;

 private:
  void DeclareCommand(CLI::App& command, const Command& row);

  Declare declare_;
  CLI::App root_;
  std::vector<Action> actions_;  // Of the commands declared so far, so the chosen one's is last.
};

}  // namespace inferlap::cli
