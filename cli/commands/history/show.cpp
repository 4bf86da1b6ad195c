// inferlap history show: says which build made which layer slower.
#include <memory>

#include "commands/history/store_arguments.hpp"
#include "commands/output_arguments.hpp"
#include "commands/settings_arguments.hpp"
#include "inferlap/exporters/history_formats.hpp"
#include "io/console.hpp"
#include "io/output_checks.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

struct ShowArguments {
  StoreArguments store;
  OutputArguments output;
  std::optional<std::size_t> top;
  std::optional<std::size_t> last;
  SettingsArguments settings;
};

const HistoryFormat& ChooseHistoryFormat(const OutputArguments& output) {
  if (!output.format.empty()) return *FindHistoryFormat(output.format);
  const HistoryFormat* format =
      output.path == "-" ? FindHistoryFormat("table") : HistoryFormatForPath(output.path);
  if (format == nullptr) throw UnknownExtension(output.path, NamesIn(HistoryFormats()));
  return *format;
}

// Writers wait while a store is open for reading, so it is closed before the analysis.
SeriesTimes ReadSeries(const ShowArguments& arguments) {
  const HistoryStore store(arguments.store.path, HistoryStore::Access::kRead);
  return store.Times(store.ChooseSeries(arguments.store.series), arguments.last);
}

Exit RunShow(const ShowArguments& arguments) {
  const OutputArguments& output = arguments.output;
  const HistoryFormat& format = ChooseHistoryFormat(output);
  const GateSettings settings = arguments.settings.Read();
  CheckOutput(output.path, {arguments.store.path, arguments.settings.file}, output.force);
  const History history = FollowBuilds(ReadSeries(arguments), settings);
  for (const GateMessage& note : history.notes) LogWarning(note.message);
  WriteOutput(output.path, [&](std::ostream& out) {
    format.write(history, {arguments.top, TerminalFor(output.path)}, out);
  });
  return Exit::kDone;
}

}  // namespace

Action DeclareHistoryShow(CLI::App& command) {
  const auto arguments = std::make_shared<ShowArguments>();
  Explain(command,
          "It shows each layer's trend over the builds, and names the build in which each change "
          "began.",
          {"inferlap history show history.db", "inferlap history show history.db -o history.html"});
  DeclareStore(command, arguments->store, kChooseSeriesHelp);
  DeclareOutput(command, arguments->output, NamesIn(HistoryFormats()));
  DeclareTop(command, arguments->top, "Show N rows of each table, or all rows with 0.");
  AddOption(command, "--last", "N", arguments->last, "Look only at the newest N builds.")
      ->check(WholeNumber(1));
  DeclareHistorySettings(command, arguments->settings);
  return [arguments] { return RunShow(*arguments); };
}

}  // namespace inferlap::cli
