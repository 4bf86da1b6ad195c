// `inferlap history`: keeps the runs of many builds, and says which made which layer slower.
#include <fmt/format.h>

#include <array>
#include <limits>
#include <memory>

#include "commands/command.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/exporters/history_formats.hpp"
#include "inferlap/model/join.hpp"
#include "inferlap/model/units.hpp"
#include "io/console.hpp"
#include "io/files.hpp"
#include "io/loading.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace history_command {
namespace {

using Access = HistoryStore::Access;

struct StoreArguments {
  std::string path;
  std::optional<std::string> series;
};

void DeclareStore(CLI::App& command, StoreArguments& store, const std::string& series_help) {
  command.add_option("STORE", store.path, "The history's file")->type_name("FILE")->required();
  // A newer CLI11 would take an empty name, as from an unset variable, for none at all.
  command
      .add_option_function<std::string>(
          "--series", [&store](const std::string& name) { store.series = name; }, series_help)
      ->type_name("NAME");
}

// `take` gets each use of the option as it is parsed. An Error from it is a usage error.
template <typename Take>
CLI::Option* AddParsedOption(CLI::App& command, const std::string& name, const std::string& type,
                             const std::string& help, Take take) {
  const auto take_or_refuse = [name, take](const std::string& text) {
    try {
      take(text);
    } catch (const Error& error) {
      throw CLI::ValidationError(name, error.what());
    }
  };
  return command.add_option_function<std::string>(name, take_or_refuse, help)
      ->trigger_on_parse()
      ->type_name(type);
}

CLI::Validator AtLeast(int least) {
  return CLI::Range(least, std::numeric_limits<int>::max()).description("");
}

struct AddArguments {
  StoreArguments store;
  Build build;
  std::vector<std::string> runs;
  std::vector<std::string> reports;
  std::optional<std::uint32_t> warmup;
  LoadOptions reading;
  Limits limits;
};

Exit RunAdd(const AddArguments& arguments) {
  RequireOneForEach(arguments.reports, arguments.runs.size(), "--report");
  std::vector<std::string> paths = arguments.runs;
  paths.insert(paths.end(), arguments.reports.begin(), arguments.reports.end());
  RequireOneStandardInput(paths);
  HistoryStore store(arguments.store.path, Access::kCreate);
  std::vector<RunRecord> runs;
  for (std::size_t i = 0; i < arguments.runs.size(); ++i) {
    Model model = LoadFile(arguments.runs[i], arguments.limits, arguments.reading);
    if (!arguments.reports.empty()) {
      model = JoinReport(std::move(model), LoadFile(arguments.reports[i], arguments.limits));
    }
    WarnOfDiagnostics(model);
    runs.push_back(RecordOf(model, arguments.warmup));
  }
  const std::string series = arguments.store.series.value_or(std::string(kDefaultSeries));
  const std::vector<AddedRun> added = store.Add(series, arguments.build, runs);
  std::size_t stored = 0;
  for (std::size_t i = 0; i < added.size(); ++i) {
    if (added[i].is_new) {
      ++stored;
    } else {
      LogNote(fmt::format("{}: the build has this run already", arguments.runs[i]));
    }
    if (added[i].other_build.empty()) continue;
    LogWarning(fmt::format("{}: build {} has the very same run; is the file left over from it?",
                           arguments.runs[i], added[i].other_build));
  }
  LogNote(fmt::format("added {} to build {} of series {}", FormatCount(stored, "run"),
                      arguments.build.id, series));
  return Exit::kDone;
}

Action DeclareAdd(CLI::App& command) {
  const auto arguments = std::make_shared<AddArguments>();
  Build& build = arguments->build;
  DeclareStore(command, arguments->store, "One model on one machine (named default)");
  command.add_option("RUN", arguments->runs, "Profiles of the build; five work well")
      ->type_name("FILE")
      ->required();
  command.add_option("--build", build.id, "What to call the build, such as its commit")
      ->type_name("ID")
      ->required();
  AddParsedOption(command, "--time", "TIME", "When it was made: ISO 8601, or seconds since 1970",
                  [&build](const std::string& text) { build.time = ParseBuildTime(text); });
  command.add_option("--link", build.link, "Its web page")->type_name("URL");
  AddParsedOption(command, "--label", "KEY=VALUE", "Anything else about it; may be repeated",
                  [&build](const std::string& text) {
                    const std::size_t equals = text.find('=');
                    if (equals == 0 || equals == std::string::npos) {
                      throw Error(fmt::format("\"{}\" is not KEY=VALUE", text));
                    }
                    build.labels[text.substr(0, equals)] = text.substr(equals + 1);
                  });
  command
      .add_option("--report", arguments->reports,
                  "A second profile to join to a run; give it once for each, in their order")
      ->type_name("FILE")
      ->allow_extra_args(false);
  DeclareWarmup(command, arguments->warmup);
  DeclareReading(command, arguments->reading);
  DeclareLimits(command, arguments->limits);
  command.footer(
      "The store is made on first use. Builds keep the order in which they were first added.\n\n"
      "Example:\n  inferlap history add history.db --build \"$(git rev-parse HEAD)\" run-*.json");
  return [arguments] { return RunAdd(*arguments); };
}

struct ShowArguments {
  StoreArguments store;
  std::string format;
  std::string output = "-";
  bool force = false;
  std::optional<std::size_t> top;
  std::optional<std::size_t> last;
  std::string settings_file;
  std::optional<double> threshold;
  std::optional<double> min_impact;
  std::vector<LayerRule> rules;
};

const HistoryFormat& FormatOf(const ShowArguments& arguments) {
  const bool by_path = arguments.format.empty() && arguments.output != "-";
  const HistoryFormat* format =
      by_path ? HistoryFormatForPath(arguments.output)
              : FindHistoryFormat(arguments.format.empty() ? "table" : arguments.format);
  if (format != nullptr) return *format;
  throw Error(fmt::format("{}: its extension names no format; give --format", arguments.output));
}

GateSettings SettingsOf(const ShowArguments& arguments) {
  GateSettings settings;
  if (const std::string& path = arguments.settings_file; !path.empty()) {
    constexpr std::size_t kMaxBytes = std::size_t{1} << 20;
    settings = ParseGateSettings(ReadSmallFile(path, kMaxBytes), path);
  }
  settings.threshold = arguments.threshold.value_or(settings.threshold);
  settings.min_impact = arguments.min_impact.value_or(settings.min_impact);
  settings.rules.insert(settings.rules.end(), arguments.rules.begin(), arguments.rules.end());
  return settings;
}

// Writers wait while a store is open for reading, so it is closed before the analysis.
SeriesTimes ReadSeries(const ShowArguments& arguments) {
  const HistoryStore store(arguments.store.path, Access::kRead);
  return store.Times(store.ChooseSeries(arguments.store.series), arguments.last);
}

Exit RunShow(const ShowArguments& arguments) {
  const HistoryFormat& format = FormatOf(arguments);
  const GateSettings settings = SettingsOf(arguments);
  CheckAnalysisOutput(arguments.output, {arguments.store.path, arguments.settings_file},
                      arguments.force);
  const History history = FollowBuilds(ReadSeries(arguments), settings);
  for (const GateMessage& note : history.notes) LogWarning(note.message);
  const HistoryStyle style{arguments.top,
                           arguments.output == "-" ? StandardOutputTerminal() : Terminal{}};
  WriteOutput(arguments.output, [&](std::ostream& out) { format.write(history, style, out); });
  return Exit::kDone;
}

Action DeclareShow(CLI::App& command) {
  const auto shared = std::make_shared<ShowArguments>();
  ShowArguments& arguments = *shared;
  DeclareStore(command, arguments.store, "Which series (default, or the only one)");
  command.add_option("--format", arguments.format, "How to write it (by the extension, or table)")
      ->check(OneOf(HistoryFormats()));
  command.add_option("-o,--output", arguments.output, "Where to write it (standard output)")
      ->type_name("FILE");
  DeclareForce(command, arguments.force);
  command.add_option("--top", arguments.top, "Show this many rows of each table, or all with 0")
      ->type_name("N")
      ->check(AtLeast(0));
  command.add_option("--last", arguments.last, "Look only at the newest N builds")
      ->type_name("N")
      ->check(AtLeast(1));
  command
      .add_option("--settings", arguments.settings_file,
                  "Read the gate's settings from a JSON file; flags override it")
      ->type_name("FILE");
  AddParsedOption(command, "--threshold", "PERCENT", "The smallest change to report (5%)",
                  [&](const std::string& text) { arguments.threshold = ParsePercentage(text); });
  AddParsedOption(command, "--min-impact", "PERCENT",
                  "Overlook a layer's change below this part of an inference (0.25%)",
                  [&](const std::string& text) { arguments.min_impact = ParsePercentage(text); });
  AddParsedOption(command, "--ignore", "PATTERN", "Layers whose changes are not to be reported",
                  [&](const std::string& text) {
                    arguments.rules.push_back({.pattern = text, .ignore = true});
                  });
  command.footer(
      "Example:\n  inferlap history show history.db\n"
      "  inferlap history show history.db -o history.html");
  return [shared] { return RunShow(*shared); };
}

struct ListArguments {
  StoreArguments store;
  std::string format = "table";
};

std::vector<SeriesBuilds> ReadBuilds(const StoreArguments& arguments) {
  const HistoryStore store(arguments.path, Access::kRead);
  std::vector<SeriesBuilds> series;
  for (const std::string& name :
       arguments.series ? std::vector{store.ChooseSeries(arguments.series)} : store.SeriesNames()) {
    series.push_back({name, store.Builds(name)});
  }
  return series;
}

Action DeclareList(CLI::App& command) {
  const auto arguments = std::make_shared<ListArguments>();
  DeclareStore(command, arguments->store, "Only this series");
  command.add_option("--format", arguments->format, "How to write it (table)")
      ->check(CLI::IsMember({"table", "json"}));
  command.footer("Example:\n  inferlap history list history.db");
  return [arguments] {
    const std::vector<SeriesBuilds> series = ReadBuilds(arguments->store);
    WriteOutput("-", [&](std::ostream& out) {
      arguments->format == "json" ? WriteBuildJson(series, out)
                                  : WriteBuildTable(series, StandardOutputTerminal(), out);
    });
    return Exit::kDone;
  };
}

struct RemoveArguments {
  StoreArguments store;
  std::vector<std::string> builds;
};

Action DeclareRemove(CLI::App& command) {
  const auto arguments = std::make_shared<RemoveArguments>();
  DeclareStore(command, arguments->store, "Which series (default, or the only one)");
  command.add_option("--build", arguments->builds, "The build to remove; may be repeated")
      ->type_name("ID")
      ->allow_extra_args(false)
      ->required();
  command.footer("Example:\n  inferlap history remove history.db --build 1a2b3c4");
  return [arguments] {
    HistoryStore store(arguments->store.path, Access::kChange);
    const std::string series = store.ChooseSeries(arguments->store.series);
    const std::size_t removed = store.Remove(series, arguments->builds);
    LogNote(fmt::format("removed {} from series {}", FormatCount(removed, "build"), series));
    return Exit::kDone;
  };
}

struct PruneArguments {
  StoreArguments store;
  std::optional<std::size_t> keep;
  std::optional<std::string> before;
};

Exit RunPrune(const PruneArguments& arguments) {
  if (!arguments.keep && !arguments.before) throw Error("give --keep N, or --before TIME");
  if (arguments.keep == 0U && !arguments.store.series) {
    throw Error("--keep 0 removes a whole series, so it needs --series");
  }
  HistoryStore store(arguments.store.path, Access::kChange);
  std::optional<std::string> series;
  if (arguments.store.series) series = store.ChooseSeries(arguments.store.series);
  LogNote("removed " + FormatCount(store.Prune(series, arguments.keep, arguments.before), "build"));
  return Exit::kDone;
}

Action DeclarePrune(CLI::App& command) {
  const auto shared = std::make_shared<PruneArguments>();
  PruneArguments& arguments = *shared;
  DeclareStore(command, arguments.store, "Only this series");
  command.add_option("--keep", arguments.keep, "Remove all but the newest N builds of each series")
      ->type_name("N")
      ->check(AtLeast(0));
  AddParsedOption(command, "--before", "TIME", "Remove the builds whose --time is before this",
                  [&](const std::string& text) { arguments.before = ParseBuildTime(text); });
  command.footer("Example:\n  inferlap history prune history.db --keep 1000");
  return [shared] { return RunPrune(*shared); };
}

}  // namespace
}  // namespace history_command

Action DeclareHistory(CLI::App& command) {
  using namespace history_command;
  constexpr auto kHistoryCommands = std::to_array<Command>({
      {"add", "Store the runs of one build", DeclareAdd},
      {"show", "Find the builds at which layers changed", DeclareShow},
      {"list", "List the series and their builds", DeclareList},
      {"remove", "Remove builds by name", DeclareRemove},
      {"prune", "Remove old builds", DeclarePrune},
  });
  command.footer(
      "Example:\n  inferlap history add history.db --build v1.4 run-*.json\n"
      "  inferlap history show history.db");
  return DeclareCommands(command, kHistoryCommands);
}

}  // namespace inferlap::cli
