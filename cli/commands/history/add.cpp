// inferlap history add: stores the runs of one build.
#include <fmt/format.h>

#include <memory>

#include "commands/history/store_arguments.hpp"
#include "commands/input_arguments.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/history_store.hpp"
#include "inferlap/model/units.hpp"
#include "io/console.hpp"

namespace inferlap::cli {
namespace {

struct AddArguments {
  StoreArguments store;
  Build build;
  RunFiles runs;
  std::optional<std::uint32_t> warmup;
  Reading reading;
};

void AddLabel(Build& build, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw Error(fmt::format("\"{}\" is not of the form KEY=VALUE", text));
  }
  build.labels[text.substr(0, equals)] = text.substr(equals + 1);
}

Exit RunAdd(const AddArguments& arguments) {
  const Paths& profiles = arguments.runs.profiles;
  RequireOneForEach(arguments.runs.reports, profiles, "--report");
  AllInputs({profiles, arguments.runs.reports});
  HistoryStore store(arguments.store.path, HistoryStore::Access::kCreate);
  std::vector<RunRecord> runs;
  runs.reserve(profiles.size());
  for (std::size_t i = 0; i < profiles.size(); ++i) {
    runs.push_back(RecordOf(LoadRun(arguments.runs, i, arguments.reading), arguments.warmup));
  }
  const std::string series = arguments.store.series.value_or(std::string(kDefaultSeries));
  const std::vector<AddedRun> added = store.Add(series, arguments.build, runs);
  std::size_t stored = 0;
  for (std::size_t i = 0; i < added.size(); ++i) {
    if (added[i].is_new) {
      ++stored;
    } else {
      LogNote(fmt::format("{}: the build has this run already", profiles[i]));
    }
    if (added[i].other_build.empty()) continue;
    LogWarning(fmt::format("{}: build {} has the very same run. The file may be left over from it",
                           profiles[i], added[i].other_build));
  }
  LogNote(fmt::format("added {} to build {} of series {}", FormatCount(stored, "run"),
                      arguments.build.id, series));
  return Exit::kDone;
}

}  // namespace

Action DeclareHistoryAdd(CLI::App& command) {
  const auto arguments = std::make_shared<AddArguments>();
  Build& build = arguments->build;
  Explain(command,
          "The store is created if it does not exist. Builds keep the order in which they were "
          "first added.",
          {"inferlap history add history.db --build \"$(git rev-parse HEAD)\" run-*.json"});
  DeclareStore(command, arguments->store,
               "Add the build to this series. Keep one series for each model and machine. Without "
               "it, the series is named default.");
  AddOption(command, "RUN", "FILE", arguments->runs.profiles,
            "The build's profiles, one from each start of the application. Five work well.")
      ->required();
  AddOption(command, "--build", "ID", build.id, "Give the build this name, such as its commit.")
      ->required();
  AddParsedOption(
      command, "--time", "TIME",
      [&build](const std::string& text) { build.time = ParseBuildTime(text); },
      "Store when the build was made, in ISO 8601 or in seconds since 1970.");
  AddOption(command, "--link", "URL", build.link, "Store the address of the build's web page.");
  AddRepeatedParsedOption(
      command, "--label", "KEY=VALUE", [&build](const std::string& text) { AddLabel(build, text); },
      "Store any other fact about the build. Repeat it for more facts.");
  AddRepeatedOption(command, "--report", "FILE", arguments->runs.reports,
                    "Join a second profile of the same run. Give it once for each run, in order.");
  DeclareWarmup(command, arguments->warmup);
  DeclareReading(command, arguments->reading);
  return [arguments] { return RunAdd(*arguments); };
}

}  // namespace inferlap::cli
