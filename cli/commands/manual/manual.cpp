// inferlap manual: the man page and shell completions, made from the options as they are declared.
#include <algorithm>
#include <array>
#include <memory>

#include "commands/manual/writers.hpp"
#include "commands/options.hpp"
#include "commands/program.hpp"
#include "io/output_checks.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

struct ManualKind {
  std::string_view name;
  void (*write)(const CommandEntry& program, std::ostream& out);
};

constexpr auto kManualKinds = std::to_array<ManualKind>({
    {"man", WriteManPage},
    {"bash", WriteBashCompletions},
    {"zsh", WriteZshCompletions},
    {"fish", WriteFishCompletions},
});

struct ManualArguments {
  std::string kind;
  std::string output = "-";
};

Exit RunManual(const ManualArguments& arguments) {
  CheckOutputLeniently(arguments.output, {});
  const CommandEntry program = EntryOf(Program(Program::Declare::kEveryCommand).Root());
  const ManualKind& kind = *std::ranges::find(kManualKinds, arguments.kind, &ManualKind::name);
  WriteOutput(arguments.output, [&](std::ostream& out) { kind.write(program, out); });
  return Exit::kDone;
}

}  // namespace

Action DeclareManual(CLI::App& command) {
  const auto arguments = std::make_shared<ManualArguments>();
  Explain(command,
          "To turn the completions on, put the line for your shell in its start-up file. In zsh it "
          "must come after compinit.",
          {"source <(inferlap manual bash)", "source <(inferlap manual zsh)",
           "inferlap manual fish | source", "inferlap manual man | man -l -"});
  AddOption(command, "KIND", "NAME", arguments->kind, "What to write.")
      ->check(OneOf(NamesIn(kManualKinds)))
      ->required();
  AddOption(command, "-o,--output", "FILE", arguments->output,
            "Write it to this file instead of standard output. An older file is replaced.");
  return [arguments] { return RunManual(*arguments); };
}

}  // namespace inferlap::cli
