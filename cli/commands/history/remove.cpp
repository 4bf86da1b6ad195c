// inferlap history remove and inferlap history prune: take builds out of a store.
#include <fmt/format.h>

#include <memory>

#include "commands/history/store_arguments.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/history_store.hpp"
#include "inferlap/model/units.hpp"
#include "io/console.hpp"

namespace inferlap::cli {
namespace {

struct RemoveArguments {
  StoreArguments store;
  std::vector<std::string> builds;
};

Exit RunRemove(const RemoveArguments& arguments) {
  HistoryStore store(arguments.store.path, HistoryStore::Access::kChange);
  const std::string series = store.ChooseSeries(arguments.store.series);
  const std::size_t removed = store.Remove(series, arguments.builds);
  LogNote(fmt::format("removed {} from series {}", FormatCount(removed, "build"), series));
  return Exit::kDone;
}

struct PruneArguments {
  StoreArguments store;
  std::optional<std::size_t> keep;
  std::optional<std::string> before;
};

Exit RunPrune(const PruneArguments& arguments) {
  if (!arguments.keep && !arguments.before) {
    throw Error("say which builds to remove, with --keep N or --before TIME");
  }
  if (arguments.keep == 0U && !arguments.store.series) {
    throw Error("--keep 0 removes a whole series, so it needs --series");
  }
  HistoryStore store(arguments.store.path, HistoryStore::Access::kChange);
  std::optional<std::string> series;
  if (arguments.store.series) series = store.ChooseSeries(arguments.store.series);
  LogNote("removed " + FormatCount(store.Prune(series, arguments.keep, arguments.before), "build"));
  return Exit::kDone;
}

}  // namespace

Action DeclareHistoryRemove(CLI::App& command) {
  const auto arguments = std::make_shared<RemoveArguments>();
  Explain(command, "Use it for a build that was measured badly, such as on a busy machine.",
          {"inferlap history remove history.db --build 1a2b3c4"});
  DeclareStore(command, arguments->store, kChooseSeriesHelp);
  AddRepeatedOption(command, "--build", "ID", arguments->builds,
                    "Remove the build with this name. Repeat it to remove several.")
      ->required();
  return [arguments] { return RunRemove(*arguments); };
}

Action DeclareHistoryPrune(CLI::App& command) {
  const auto arguments = std::make_shared<PruneArguments>();
  PruneArguments& prune = *arguments;
  Explain(command, "Use it to keep the store small. It needs --keep or --before.",
          {"inferlap history prune history.db --keep 1000"});
  DeclareStore(command, prune.store, "Remove builds only from this series.");
  AddOption(command, "--keep", "N", prune.keep,
            "Remove all but the newest N builds of each series.")
      ->check(WholeNumber(0));
  AddParsedOption(
      command, "--before", "TIME",
      [&prune](const std::string& text) { prune.before = ParseBuildTime(text); },
      "Remove the builds that were added with an earlier --time than this.");
  return [arguments] { return RunPrune(*arguments); };
}

}  // namespace inferlap::cli
