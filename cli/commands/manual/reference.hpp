// The commands and their options as plain values, for the help, the man page and the completions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "commands/command.hpp"

namespace inferlap::cli {

// What a shell should offer for a value, besides its choices.
enum class Offer : std::uint8_t { kNothing, kFiles, kFolders, kPrograms };

struct OptionEntry {
  std::vector<std::string> flags;  // Such as -o and --output. A positional argument has none.
  std::string value;               // What the help calls it. A switch has none.
  std::vector<std::string> choices;
  Offer offer = Offer::kNothing;
  bool repeats = false;  // A flag may be given again, or a positional argument takes the rest.
  std::string help;      // With sentences on its choices, and on whether it is required.
};

struct CommandEntry {
  std::string name;
  std::string words;  // All that is typed to reach it, such as "inferlap history add".
  std::string description;
  std::string footer;
  std::vector<OptionEntry> options;
  std::vector<OptionEntry> positionals;
  std::vector<CommandEntry> inner;
};

OptionEntry EntryOf(const CLI::Option& option);
CommandEntry EntryOf(const CLI::App& command);
// The command, followed by all those below it.
std::vector<const CommandEntry*> Flatten(const CommandEntry& command);

// Without its full stop, as a shell shows it beside a completion.
std::string FirstSentence(std::string_view text);
// Puts a backslash before each of the `special` characters.
std::string Backslashed(std::string_view text, std::string_view special);
// As one word for bash or zsh.
std::string ShellQuoted(const std::string& text);

}  // namespace inferlap::cli
