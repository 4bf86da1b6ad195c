// The man page, in roff.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

#include "commands/manual/writers.hpp"

namespace inferlap::cli {
namespace {

// Each line begins with a character of no width, so that none is taken for a request.
std::string Roff(std::string_view text) {
  using CLI::detail::find_and_replace;
  const std::string lines = "\\&" + find_and_replace(Backslashed(text, "-\\"), "\n", "\n\\&");
  return find_and_replace(lines, "\n\\&\n", "\n.PP\n");
}

void WriteManEntry(const CommandEntry& command, std::ostream& out) {
  out << Roff(CLI::detail::trim_copy(command.description)) << '\n';
  for (const OptionEntry& argument : command.positionals) {
    out << fmt::format(".TP\n\\fI{}\\fR\n{}\n", Roff(argument.value), Roff(argument.help));
  }
  for (const OptionEntry& option : command.options) {
    out << fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                       Roff(fmt::to_string(fmt::join(option.flags, ", "))), Roff(option.value),
                       Roff(option.help));
  }
  out << ".PP\n.nf\n" << Roff(command.footer) << "\n.fi\n";
}

}  // namespace

void WriteManPage(const CommandEntry& program, std::ostream& out) {
  out << ".TH INFERLAP 1 \"\" \"inferlap " INFERLAP_VERSION "\"\n.SH NAME\ninferlap \\- "
      << FirstSentence(program.description)
      << "\n.SH SYNOPSIS\n.B inferlap\n.I command\n[\\fIoptions\\fR]\n.SH DESCRIPTION\n";
  WriteManEntry(program, out);
  out << ".SH COMMANDS\n";
  for (const CommandEntry* command : Flatten(program)) {
    if (command == &program) continue;
    out << ".SS " << command->words << '\n';
    WriteManEntry(*command, out);
  }
  out << ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf it is set, the output has no colour.\n"
      << ".TP\n.B BROWSER\nIt names the program with which \\fBview\\fR opens a page.\n";
}

}  // namespace inferlap::cli
