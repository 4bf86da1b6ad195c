#include "commands/command.hpp"

#include <iostream>
#include <map>

#include "io/console.hpp"

namespace inferlap::cli {

Action DeclareCommands(CLI::App& parent, std::span<const Command> commands) {
  parent.require_subcommand(0, 1);
  std::map<const CLI::App*, Action> actions;
  for (const Command& row : commands) {
    CLI::App* command = parent.add_subcommand(row.name, row.description)->group("Commands");
    actions[command] = row.declare(*command);
    command->add_flag_callback(
        "-q,--quiet", [] { SetQuiet(true); }, "Show no notes and no progress");
  }
  return [&parent, actions] {
    if (!parent.get_subcommands().empty()) return actions.at(parent.get_subcommands().front())();
    std::cerr << parent.help(parent.get_parent() != nullptr ? parent.get_parent()->get_name() : "");
    return Exit::kFailed;
  };
}

}  // namespace inferlap::cli
