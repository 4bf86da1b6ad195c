#include "commands/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <span>

#include "commands/manual/writers.hpp"
#include "io/console.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {

struct Program::Command {
  const char* name;
  const char* description;
  Action (*declare)(CLI::App&);
  std::span<const Command> inner;
};

namespace {

// For a command line that names none of the commands below `group`.
Action ShowHelpAndFail(const CLI::App& group) {
  return [&group] {
    std::cerr << group.help(group.get_parent() != nullptr ? group.get_parent()->get_name() : "");
    return Exit::kFailed;
  };
}

Action DeclareRoot(CLI::App& root) {
  root.set_help_flag("-h,--help", "Print this help and exit.");
  root.set_version_flag("--version", "inferlap " INFERLAP_VERSION, "Print the version and exit.");
  root.formatter(MakeHelpFormatter());
  Explain(root,
          "It reads the profiles of ONNX Runtime, PyTorch, LiteRT, TensorRT, OpenVINO, ExecuTorch "
          "and Arm NN. A profile is the file or the log that a runtime's profiler writes.",
          {"inferlap summary profile.json", "inferlap summary --help"});
  root.footer(
      "Exit status:\n"
      "  0  The command succeeded.\n"
      "  1  It found damage, lost data or a regression.\n"
      "  2  The usage was wrong, an input could not be read, or an output failed.\n"
      "  3  diff or bench could not tell whether the new build is slower.\n\n" +
      root.get_footer());
  return ShowHelpAndFail(root);
}

Action DeclareHistory(CLI::App& command) {
  Explain(command,
          "A history is kept in one file, which is called the store. Add each build's profiles to "
          "it as the build is made.",
          {"inferlap history add history.db --build v1.4 run-*.json",
           "inferlap history show history.db"});
  return ShowHelpAndFail(command);
}

constexpr auto kHistoryCommands = std::to_array<Program::Command>({
    {"add", "Store the runs of one build.", DeclareHistoryAdd},
    {"show", "Find the builds in which layers got slower or faster.", DeclareHistoryShow},
    {"list", "List the builds in a store.", DeclareHistoryList},
    {"remove", "Remove builds by name.", DeclareHistoryRemove},
    {"prune", "Remove old builds.", DeclareHistoryPrune},
});

constexpr auto kCommands = std::to_array<Program::Command>({
    {"summary", "Show where the time goes, layer by layer.", DeclareSummary},
    {"view", "Show a profile on one page in the browser.", DeclareView},
    {"export", "Convert a profile for another tool.", DeclareExport},
    {"compare", "Show several profiles side by side.", DeclareCompare},
    {"diff", "Compare two builds, and fail if the new one is slower.", DeclareDiff},
    {"bench", "Run two builds in turn, and fail if the new one is slower.", DeclareBench},
    {"history", "Follow each layer's time over many builds.", DeclareHistory, kHistoryCommands},
    {"check", "Check a profile for damage and lost data.", DeclareCheck},
    {"dump", "List every record in a profile.", DeclareDump},
    {"run", "Make a profile with inferlap's own small runtime.", DeclareRun},
    {"record", "Take a profile from a running Arm NN application.", DeclareRecord},
    {"manual", "Write the man page, or the completions for a shell.", DeclareManual},
});

constexpr Program::Command kRoot{
    "inferlap",
    "Show which layer of a neural network is slow, why, and whether a build got slower.",
    DeclareRoot, kCommands};

// CLI11 takes a word such as "[1,2]" for a list, even after "--". So there it gets a NUL in front,
// which no real argument holds. The words are in reverse, as CLI11 wants them.
std::vector<std::string> GuardedWords(int argc, char** argv) {
  std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  for (auto word = std::find(words.begin(), words.end(), "--"); word != words.end(); ++word) {
    if (word->starts_with('[')) word->insert(0, 1, '\0');
  }
  std::reverse(words.begin(), words.end());
  return words;
}

void UnguardPositionals(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    if (!option->get_positional()) continue;
    option->transform([](const std::string& word) { return word.substr(word.starts_with('\0')); });
  }
}

void ReportUsageError(const CLI::App& root, const CLI::ParseError& error) {
  const CLI::App* chosen = &root;
  std::string words = root.get_name();
  while (!chosen->get_subcommands().empty()) {
    chosen = chosen->get_subcommands().front();
    words += ' ' + chosen->get_name();
  }
  const std::vector<std::string> unknown = chosen->remaining();
  const bool wants_command =
      !chosen->get_subcommands({}).empty() && !unknown.empty() && !unknown.front().starts_with('-');
  LogError(fmt::format("{}\nTry `{} --help`.",
                       wants_command ? fmt::format("there is no command \"{}\"", unknown.front())
                                     : std::string(error.what()),
                       words));
}

}  // namespace

Program::Program(Declare declare) : declare_(declare), root_(kRoot.description, kRoot.name) {
  DeclareCommand(root_, kRoot);
}

void Program::DeclareCommand(CLI::App& command, const Command& row) {
  actions_.push_back(row.declare(command));
  UnguardPositionals(command);
  if (&command != &root_) {
    command.add_flag_callback(
        "-q,--quiet", [] { SetQuiet(true); }, "Show no notes and no progress.");
  }
  command.require_subcommand(0, 1);
  for (const Command& inner_row : row.inner) {
    CLI::App* inner = command.add_subcommand(inner_row.name, inner_row.description);
    inner->group("Commands");
    if (declare_ == Declare::kEveryCommand) {
      DeclareCommand(*inner, inner_row);
    } else {
      inner->preparse_callback(
          [this, inner, &inner_row](std::size_t /*words*/) { DeclareCommand(*inner, inner_row); });
    }
  }
}

Exit Program::Run(int argc, char** argv) {
  try {
    root_.parse(GuardedWords(argc, argv));
  } catch (const CLI::Success& request) {  // For the help or the version.
    WriteOutput("-", [&](std::ostream& out) { root_.exit(request, out); });
    return Exit::kDone;
  } catch (const CLI::ParseError& error) {
    ReportUsageError(root_, error);
    return Exit::kFailed;
  }
  return actions_.back()();
}

}  // namespace inferlap::cli
