// The inferlap program: finds the command, and turns whatever happens into an exit status.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <new>

#include "commands/command.hpp"
#include "io/console.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

constexpr auto kCommands = std::to_array<Command>({
    {"summary", "Show where the time goes, layer by layer", DeclareSummary},
    {"export", "Write a trace, a tree or a table for other tools", DeclareExport},
    {"view", "Show it all on one offline page", DeclareView},
    {"compare", "Lay profiles side by side, with times and ratios", DeclareCompare},
    {"dump", "List every record of a profile, with its offset", DeclareDump},
    {"check", "Say whether an input is whole", DeclareCheck},
    {"diff", "Compare two builds, and fail if the new one is slower", DeclareDiff},
    {"bench", "Run two builds in turn and compare them", DeclareBench},
    {"history", "Keep many builds, and find which made which layer slower", DeclareHistory},
    {"run", "Run a network on the bundled runtime and record it", DeclareRun},
    {"record", "Take a capture from a running Arm NN application", DeclareRecord},
    {"manual", "Write the man page, or completions for a shell", DeclareManual},
});

Exit ReportUsageError(const CLI::App& app, const CLI::ParseError& error) {
  if (error.get_exit_code() == 0) {
    WriteOutput("-", [&](std::ostream& out) { app.exit(error, out); });  // The help or the version.
    return Exit::kDone;
  }
  std::string chosen;
  for (auto commands = app.get_subcommands(); !commands.empty();
       commands = commands.front()->get_subcommands()) {
    chosen += commands.front()->get_name() + ' ';
  }
  LogError(fmt::format("{}\nTry `inferlap {}--help`.", error.what(), chosen));
  return Exit::kFailed;
}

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
  for (CLI::App* inner : command.get_subcommands({})) UnguardPositionals(*inner);
}

// Newer releases of CLI11 fill a footer as a paragraph, which would undo its tables and examples.
template <typename Formatter>
void KeepFooterLayout(Formatter& formatter) {
  if constexpr (requires { formatter.enable_footer_formatting(false); }) {
    formatter.enable_footer_formatting(false);
  }
}

Exit RunCommandLine(int argc, char** argv) {
  CLI::App app(
      "Shows which layer of a neural network is slow, why, and whether a build got slower.",
      "inferlap");
  app.set_version_flag("--version", "inferlap " INFERLAP_VERSION, "Print the version and exit");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  KeepFooterLayout(*app.get_formatter());
  app.footer(
      "Exit status: 0 done; 1 damage, loss or a regression was found; 2 wrong usage, unreadable\n"
      "input or failed output; 3 the gate could not judge.\n\n"
      "Example:\n  inferlap summary profile.json");

  const Action action = DeclareCommands(app, kCommands);
  UnguardPositionals(app);
  try {
    app.parse(GuardedWords(argc, argv));
  } catch (const CLI::ParseError& error) {
    return ReportUsageError(app, error);
  }
  return action();
}

}  // namespace
}  // namespace inferlap::cli

int main(int argc, char** argv) {
  using namespace inferlap::cli;
  // A closed pipe or a file size limit then fails the write, which is reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return static_cast<int>(RunCommandLine(argc, argv));
  } catch (const std::bad_alloc&) {
    LogError("out of memory");
  } catch (const std::exception& error) {
    LogError(error.what());
  }
  return static_cast<int>(Exit::kFailed);
}
