// Completions for fish: one rule for each option, under a condition that finds the real command.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

#include "commands/manual/writers.hpp"

namespace inferlap::cli {
namespace {

// Fish's own __fish_seen_subcommand_from would take the value in `record -o run` for a command.
constexpr std::string_view kFishFunction = R"sh(
# Whether the cursor is in that command and, if a test such as `-eq 0` follows, whether the number of
# positional arguments before it passes that test.
function __inferlap_in
    set -l command inferlap
    set -l position 0
    set -l is_value false
    set -l after_dashes false
    for word in (commandline -opc)[2..]
        if $is_value
            set is_value false
        else if not $after_dashes; and string match -qr -- '^-.' $word
            contains -- $word --; and set after_dashes true
            contains -- "$command $word" $__inferlap_flags_with_values; and set is_value true
        else if contains -- "$command $word" $__inferlap_commands
            set command "$command $word"
        else
            set position (math $position + 1)
        end
    end
    test $command = $argv[1]; or return
    not set -q argv[2]; or test $position $argv[2..]
end

complete -c inferlap -e
complete -c inferlap -f
)sh";

std::string FishQuoted(std::string_view text) { return '\'' + Backslashed(text, "'\\") + '\''; }

void WriteFishLists(const CommandEntry& program, std::ostream& out) {
  std::string commands;
  std::string flags;
  for (const CommandEntry* command : Flatten(program)) {
    commands += " \\\n    " + FishQuoted(command->words);
    for (const OptionEntry& option : command->options) {
      if (option.value.empty()) continue;
      for (const std::string& flag : option.flags) {
        flags += " \\\n    " + FishQuoted(command->words + ' ' + flag);
      }
    }
  }
  out << "set -g __inferlap_commands" << commands << "\nset -g __inferlap_flags_with_values"
      << flags << '\n';
}

std::string FishOffer(const OptionEntry& option) {
  if (option.offer == Offer::kFolders) return " -f -a '(__fish_complete_directories)'";
  if (option.offer == Offer::kPrograms) return " -f -a '(__fish_complete_command)'";
  std::string offer = option.offer == Offer::kFiles ? " -F" : " -f";
  if (option.choices.empty()) return offer;
  return fmt::format("{} -a '{}'", offer, fmt::join(option.choices, " "));
}

void WriteFishRules(const CommandEntry& command, std::ostream& out) {
  const auto begin = [&](std::string_view position_test) -> std::ostream& {
    return out << fmt::format("complete -c inferlap -n '__inferlap_in \"{}\"{}'", command.words,
                              position_test);
  };
  out << '\n';
  for (const CommandEntry& inner : command.inner) {
    begin(" -eq 0") << " -a " << inner.name << " -d "
                    << FishQuoted(FirstSentence(inner.description)) << '\n';
  }
  std::size_t position = 0;
  for (const OptionEntry& argument : command.positionals) {
    begin(fmt::format(" -eq {}", position)) << FishOffer(argument) << '\n';
    if (argument.repeats) begin(fmt::format(" -gt {}", position)) << " -F\n";
    ++position;
  }
  for (const OptionEntry& option : command.options) {
    begin("");
    for (const std::string& flag : option.flags) {
      out << (flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1));
    }
    if (!option.value.empty()) out << " -r" << FishOffer(option);
    out << " -d " << FishQuoted(FirstSentence(option.help)) << '\n';
  }
}

}  // namespace

void WriteFishCompletions(const CommandEntry& program, std::ostream& out) {
  out << "# Completions of inferlap, for fish.\n\n";
  WriteFishLists(program, out);
  out << kFishFunction;
  for (const CommandEntry* command : Flatten(program)) WriteFishRules(*command, out);
}

}  // namespace inferlap::cli
