// inferlap history list: the series in a store, and their builds.
#include <memory>

#include "commands/history/store_arguments.hpp"
#include "commands/output_arguments.hpp"
#include "inferlap/exporters/history_formats.hpp"
#include "io/console.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

struct ListArguments {
  StoreArguments store;
  std::string format;
};

std::vector<SeriesBuilds> ReadBuilds(const StoreArguments& arguments) {
  const HistoryStore store(arguments.path, HistoryStore::Access::kRead);
  std::vector<SeriesBuilds> series;
  for (const std::string& name :
       arguments.series ? std::vector{store.ChooseSeries(arguments.series)} : store.SeriesNames()) {
    series.push_back({name, store.Builds(name)});
  }
  return series;
}

Exit RunList(const ListArguments& arguments) {
  const std::vector<SeriesBuilds> series = ReadBuilds(arguments.store);
  WriteOutput("-", [&](std::ostream& out) {
    if (arguments.format == "json") return WriteBuildJson(series, out);
    WriteBuildTable(series, TerminalFor("-"), out);
  });
  return Exit::kDone;
}

}  // namespace

Action DeclareHistoryList(CLI::App& command) {
  const auto arguments = std::make_shared<ListArguments>();
  Explain(command,
          "Each build is shown with its number of runs, its time, its labels and its link.",
          {"inferlap history list history.db"});
  DeclareStore(command, arguments->store, "List only this series.");
  DeclareFormat(command, arguments->format, {"table", "json"});
  return [arguments] { return RunList(*arguments); };
}

}  // namespace inferlap::cli
