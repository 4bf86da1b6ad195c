// Completions for zsh: one function for each command, which calls _arguments.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>

#include "commands/manual/writers.hpp"

namespace inferlap::cli {
namespace {

constexpr std::string_view kZshEnd = R"sh(
# This file is either loaded from fpath as the body of _inferlap, or sourced.
if [[ $funcstack[1] == _inferlap ]]; then
  _inferlap "$@"
else
  compdef _inferlap inferlap
fi
)sh";

std::string ZshFunctionOf(const CommandEntry& command) {
  std::string name = '_' + command.words;
  std::replace(name.begin(), name.end(), ' ', '_');
  return name;
}

std::string ZshAction(const OptionEntry& option) {
  std::string choices = fmt::format("({})", fmt::join(option.choices, " "));
  if (option.offer == Offer::kFolders) return "_files -/";
  if (option.offer == Offer::kPrograms) return "_command_names -e";
  if (option.offer == Offer::kNothing) return option.choices.empty() ? " " : choices;
  if (option.choices.empty()) return "_files";
  return fmt::format("{{_alternative 'names:name:{}' 'files:file:_files'}}", choices);
}

std::string ZshValue(const OptionEntry& option) {
  return fmt::format(":{}:{}", Backslashed(option.value, ":"), ZshAction(option));
}

std::vector<std::string> ZshSpecifications(const CommandEntry& command) {
  std::vector<std::string> specifications;
  for (const OptionEntry& option : command.options) {
    // Once it is given, none of its flags is offered again, unless it repeats.
    const std::string use =
        option.repeats ? "*" : fmt::format("({})", fmt::join(option.flags, " "));
    const std::string help = Backslashed(FirstSentence(option.help), "[]\\");
    for (const std::string& flag : option.flags) {
      specifications.push_back(option.value.empty()
                                   ? fmt::format("{}{}[{}]", use, flag, help)
                                   : fmt::format("{}{}{}[{}]{}", use, flag,
                                                 flag.starts_with("--") ? '=' : '+', help,
                                                 ZshValue(option)));
    }
  }
  for (const OptionEntry& argument : command.positionals) {
    specifications.push_back(ZshValue(argument));
    if (argument.repeats) specifications.emplace_back("*:file:_files");
  }
  if (!command.inner.empty()) {
    specifications.emplace_back(":command:{_describe command names}");
    specifications.emplace_back("*::argument:->inner");
  }
  return specifications;
}

void WriteZshFunction(const CommandEntry& command, std::ostream& out) {
  out << '\n' << ZshFunctionOf(command) << "() {\n";
  if (!command.inner.empty()) {
    out << "  local context line state state_descr\n  local -A opt_args\n  local -a names=(\n";
    for (const CommandEntry& inner : command.inner) {
      out << "    " << ShellQuoted(inner.name + ':' + FirstSentence(inner.description)) << '\n';
    }
    out << "  )\n";
  }
  // With -A, the flags after the name of an inner command are left to that command.
  out << (command.inner.empty() ? "  _arguments -S" : "  _arguments -A '-*'");
  for (const std::string& specification : ZshSpecifications(command)) {
    out << " \\\n    " << ShellQuoted(specification);
  }
  if (!command.inner.empty()) {
    out << fmt::format(
        " && return\n  [[ $state == inner ]] && (( $+functions[{0}_$words[1]] )) && {0}_$words[1]",
        ZshFunctionOf(command));
  }
  out << "\n}\n";
}

}  // namespace

void WriteZshCompletions(const CommandEntry& program, std::ostream& out) {
  out << "#compdef inferlap\n";
  for (const CommandEntry* command : Flatten(program)) WriteZshFunction(*command, out);
  out << kZshEnd;
}

}  // namespace inferlap::cli
