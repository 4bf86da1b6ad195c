// inferlap manual: the man page and shell completions, made from the options as they are declared.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <memory>
#include <ostream>

#include "commands/command.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

struct OptionEntry {
  std::vector<std::string> flags;  // Such as -o and --output; none for a positional argument.
  std::string value;               // What it takes; empty for a switch.
  std::string choices;             // Separated by spaces.
  std::string help;
};

std::vector<OptionEntry> OptionEntriesOf(const CLI::App& command) {
  std::vector<OptionEntry> entries;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;
    OptionEntry entry{.help = option->get_description()};
    for (const std::string& name : option->get_snames()) entry.flags.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) entry.flags.push_back("--" + name);
    const std::string type = option->get_type_name();
    if (option->get_items_expected_max() > 0) entry.value = type.substr(0, type.find(':'));
    if (entry.flags.empty()) entry.value = option->get_name();
    if (const std::size_t open = type.find(":{"); open != std::string::npos) {
      entry.choices = type.substr(open + 2, type.find('}') - open - 2);
      std::replace(entry.choices.begin(), entry.choices.end(), ',', ' ');
    }
    entries.push_back(entry);
  }
  return entries;
}

std::vector<const CLI::App*> CommandsOf(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* /*command*/) { return true; });
}

struct CommandEntry {
  const CLI::App* command = nullptr;
  std::string words;  // What follows the program's name, such as "history add".
};

// Each command, followed by those below it.
std::vector<CommandEntry> CommandEntriesOf(const CLI::App& app) {
  std::vector<CommandEntry> entries;
  for (const CLI::App* command : CommandsOf(app)) {
    entries.push_back({command, command->get_name()});
    for (const CLI::App* inner : CommandsOf(*command)) {
      entries.push_back({inner, command->get_name() + ' ' + inner->get_name()});
    }
  }
  return entries;
}

std::string CommandNamesOf(const CLI::App& app) {
  std::string names;
  for (const CLI::App* command : CommandsOf(app)) names += command->get_name() + ' ';
  return names;
}

// Writes `prefix` before each of the `special` characters.
std::string WithEscapes(std::string_view text, std::string_view special, std::string_view prefix) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string::npos) escaped += prefix;
    escaped += c;
  }
  return escaped;
}

void WriteManPage(const CLI::App& app, std::ostream& out) {
  const auto roff = [](std::string_view text) {
    return "\\&" + CLI::detail::find_and_replace(WithEscapes(text, "-\\", "\\"), "\n", "\n\\&");
  };
  out << ".TH INFERLAP 1 \"\" \"inferlap " INFERLAP_VERSION "\"\n.SH NAME\ninferlap \\- "
      << app.get_description() << "\n.SH SYNOPSIS\n.B inferlap\n.I command\n[\\fIoptions\\fR]\n"
      << ".SH DESCRIPTION\n.nf\n"
      << roff(app.get_footer()) << "\n.fi\n.SH COMMANDS\n";
  for (const auto& [command, words] : CommandEntriesOf(app)) {
    out << ".SS inferlap " << words << '\n' << roff(command->get_description()) << '\n';
    for (const OptionEntry& option : OptionEntriesOf(*command)) {
      // The spaces let a long list of choices break into lines.
      std::string value = option.choices.empty() ? option.value : "";
      for (const char c : option.choices) value += c == ' ' ? " | " : std::string(1, c);
      out << fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}\n",
                         roff(fmt::format("{}", fmt::join(option.flags, ", "))),
                         option.flags.empty() ? "" : " ", roff(value), roff(option.help));
    }
    out << ".PP\n.nf\n" << roff(command->get_footer()) << "\n.fi\n";
  }
  out << ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n";
}

void WriteBashCompletions(const CLI::App& app, std::ostream& out) {
  std::string groups;
  std::string cases;
  for (const auto& [command, name] : CommandEntriesOf(app)) {
    if (!CommandsOf(*command).empty()) {
      groups += fmt::format(
          "  [[ $command == {} ]] && ((COMP_CWORD > 2)) && command+=\" ${{COMP_WORDS[2]}}\"\n",
          name);
      cases +=
          fmt::format("    '{0} {0} '*) words='{1}--help' ;;\n", name, CommandNamesOf(*command));
      continue;
    }
    std::string flags;
    for (const OptionEntry& option : OptionEntriesOf(*command)) {
      for (const std::string& flag : option.flags) {
        flags += flag + ' ';
        if (option.choices.empty()) continue;
        cases += fmt::format("    '{} {} '*) words='{}' ;;\n", name, flag, option.choices);
      }
    }
    cases += fmt::format("    '{} '*' -'*) words='{}' ;;\n", name, flags);
  }
  out << fmt::format(R"sh(_inferlap() {{
  local words= command=${{COMP_WORDS[1]}}
{}  ((COMP_CWORD == 1)) && words='{}--help --version'
  ((COMP_CWORD > 1)) && case "$command $3 $2" in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _inferlap inferlap
)sh",
                     groups, CommandNamesOf(app), cases);
}

// Completes the name of one of the app's commands, or what follows it.
void WriteZshCommands(const CLI::App& app, std::ostream& out) {
  const auto quoted = [](const std::string& text) {
    return CLI::detail::find_and_replace(WithEscapes(text, "[]:\\", "\\"), "'", "'\\''");
  };
  out << "if ((CURRENT == 2)); then\n  local -a names=(\n";
  for (const CLI::App* command : CommandsOf(app)) {
    out << fmt::format("    '{}:{}'\n", command->get_name(), quoted(command->get_description()));
  }
  out << "  )\n  _describe command names\n  return\nfi\nshift words\n((CURRENT--))\ncase $words[1] "
         "in\n";
  for (const CLI::App* command : CommandsOf(app)) {
    if (!CommandsOf(*command).empty()) {
      out << "  " << command->get_name() << ")\n";
      WriteZshCommands(*command, out);
      out << "  ;;\n";
      continue;
    }
    out << "  " << command->get_name() << ") _arguments \\\n";
    for (const OptionEntry& option : OptionEntriesOf(*command)) {
      const std::string action = option.choices.empty() ? "_files" : '(' + option.choices + ')';
      for (const std::string& flag : option.flags) {
        out << fmt::format("    '{}[{}]{}' \\\n", flag, quoted(option.help),
                           option.value.empty() ? "" : ':' + quoted(option.value) + ':' + action);
      }
    }
    out << "    '*:file:_files' ;;\n";
  }
  out << "esac\n";
}

void WriteZshCompletions(const CLI::App& app, std::ostream& out) {
  out << "#compdef inferlap\n";
  WriteZshCommands(app, out);
}

void WriteFishCompletions(const CLI::App& app, std::ostream& out) {
  const auto quoted = [](std::string_view text) {
    return '\'' + WithEscapes(text, "'\\", "\\") + '\'';
  };
  const auto seen = [](const std::string& words) {
    constexpr std::string_view kSeen = "__fish_seen_subcommand_from";
    return fmt::format("{} {}", kSeen,
                       CLI::detail::find_and_replace(words, " ", fmt::format("; and {} ", kSeen)));
  };
  for (const auto& [command, words] : CommandEntriesOf(app)) {
    const CLI::App& parent = *command->get_parent();
    const std::string is_next =
        &parent == &app ? "__fish_use_subcommand"
                        : quoted(fmt::format("{}; and not __fish_seen_subcommand_from {}",
                                             seen(parent.get_name()), CommandNamesOf(parent)));
    out << fmt::format("complete -c inferlap -f -n {} -a {} -d {}\n", is_next, command->get_name(),
                       quoted(command->get_description()));
    for (const OptionEntry& option : OptionEntriesOf(*command)) {
      if (option.flags.empty()) continue;
      out << "complete -c inferlap -n " << quoted(seen(words));
      for (const std::string& flag : option.flags) {
        out << (flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1));
      }
      if (!option.value.empty())
        out << (option.choices.empty() ? " -r" : " -xa " + quoted(option.choices));
      out << " -d " << quoted(option.help) << '\n';
    }
  }
}

}  // namespace

Action DeclareManual(CLI::App& command) {
  struct Arguments {
    std::string kind;
    std::string output = "-";
  };
  static const std::map<std::string, void (*)(const CLI::App&, std::ostream&)> kWriters{
      {"man", WriteManPage},
      {"bash", WriteBashCompletions},
      {"zsh", WriteZshCompletions},
      {"fish", WriteFishCompletions}};
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("KIND", arguments->kind, "What to write")
      ->check(CLI::IsMember(kWriters))
      ->required();
  command.add_option("-o,--output", arguments->output, "Where to write it (standard output)")
      ->type_name("FILE");
  command.footer("Example:\n  source <(inferlap manual bash)");

  return [arguments, &command] {
    WriteOutput(arguments->output, [&](std::ostream& out) {
      kWriters.at(arguments->kind)(*command.get_parent(), out);
    });
    return Exit::kDone;
  };
}

}  // namespace inferlap::cli
