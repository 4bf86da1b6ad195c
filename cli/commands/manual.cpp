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
  for (const CLI::App* command : CommandsOf(app)) {
    out << ".SS inferlap " << command->get_name() << '\n'
        << roff(command->get_description()) << '\n';
    for (const OptionEntry& option : OptionEntriesOf(*command)) {
      std::string value = option.choices.empty() ? option.value : option.choices;
      std::replace(value.begin(), value.end(), ' ', '|');
      out << fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}\n",
                         roff(fmt::format("{}", fmt::join(option.flags, ", "))),
                         option.flags.empty() ? "" : " ", roff(value), roff(option.help));
    }
    out << ".PP\n.nf\n" << roff(command->get_footer()) << "\n.fi\n";
  }
  out << ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n";
}

void WriteBashCompletions(const CLI::App& app, std::ostream& out) {
  std::string names;
  std::string cases;
  for (const CLI::App* command : CommandsOf(app)) {
    const std::string& name = command->get_name();
    std::string flags;
    for (const OptionEntry& option : OptionEntriesOf(*command)) {
      for (const std::string& flag : option.flags) {
        flags += flag + ' ';
        if (option.choices.empty()) continue;
        cases += fmt::format("    '{} {} '*) words='{}' ;;\n", name, flag, option.choices);
      }
    }
    cases += fmt::format("    '{} '*' -'*) words='{}' ;;\n", name, flags);
    names += name + ' ';
  }
  out << fmt::format(R"sh(_inferlap() {{
  local words=
  ((COMP_CWORD == 1)) && words='{}--help --version'
  ((COMP_CWORD > 1)) && case "${{COMP_WORDS[1]}} $3 $2" in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _inferlap inferlap
)sh",
                     names, cases);
}

void WriteZshCompletions(const CLI::App& app, std::ostream& out) {
  const auto quoted = [](const std::string& text) {
    return CLI::detail::find_and_replace(WithEscapes(text, "[]:\\", "\\"), "'", "'\\''");
  };
  out << "#compdef inferlap\nif ((CURRENT == 2)); then\n  local -a names=(\n";
  for (const CLI::App* command : CommandsOf(app)) {
    out << fmt::format("    '{}:{}'\n", command->get_name(), quoted(command->get_description()));
  }
  out << "  )\n  _describe command names\n  return\nfi\nshift words\n((CURRENT--))\ncase $words[1] "
         "in\n";
  for (const CLI::App* command : CommandsOf(app)) {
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

void WriteFishCompletions(const CLI::App& app, std::ostream& out) {
  const auto quoted = [](std::string_view text) {
    return '\'' + WithEscapes(text, "'\\", "\\") + '\'';
  };
  for (const CLI::App* command : CommandsOf(app)) {
    out << fmt::format("complete -c inferlap -f -n __fish_use_subcommand -a {} -d {}\n",
                       command->get_name(), quoted(command->get_description()));
    for (const OptionEntry& option : OptionEntriesOf(*command)) {
      if (option.flags.empty()) continue;
      out << "complete -c inferlap -n '__fish_seen_subcommand_from " << command->get_name() << '\'';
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
