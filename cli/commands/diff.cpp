// `inferlap diff`: is the new build slower than the base?
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "commands/gating.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/history.hpp"
#include "inferlap/model/join.hpp"
#include "io/loading.hpp"

namespace inferlap::cli {
namespace {

struct DiffArguments {
  std::vector<std::string> inputs;
  std::vector<std::string> base_paths;
  std::vector<std::string> new_paths;
  std::vector<std::string> base_reports;
  std::vector<std::string> new_reports;
  std::optional<std::string> history;
  std::optional<std::string> series;
  bool paired = false;
  GateArguments gate;
};

// Turns `BASE NEW`, or a lone `NEW`, into --base and --new.
void AssignSides(DiffArguments& arguments) {
  if (arguments.history && arguments.new_paths.empty()) arguments.new_paths.swap(arguments.inputs);
  if (!arguments.inputs.empty()) {
    if (arguments.inputs.size() > 2 || !arguments.base_paths.empty() ||
        !arguments.new_paths.empty()) {
      throw Error("give either BASE NEW, or any number of runs as --base A... --new B...");
    }
    if (arguments.inputs.size() == 2) arguments.base_paths = {arguments.inputs.front()};
    arguments.new_paths = {arguments.inputs.back()};
  }
  if (arguments.new_paths.empty()) {
    throw Error("there is no new build to judge: give BASE NEW, or --base A... --new B...");
  }
}

// One model at a time is in memory, however many runs there are.
std::vector<RunSample> SampleFiles(const std::vector<std::string>& paths,
                                   const std::vector<std::string>& reports,
                                   const GateSettings& settings, const GateArguments& arguments,
                                   std::vector<std::string>* digests = nullptr) {
  std::vector<RunSample> runs;
  runs.reserve(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    Model model = LoadFile(paths[i], arguments.limits, arguments.reading);
    if (!reports.empty())
      model = JoinReport(std::move(model), LoadFile(reports[i], arguments.limits));
    runs.push_back(SampleForGate(model, settings));
    if (digests != nullptr) digests->push_back(DigestOf(model));
  }
  return runs;
}

// The base is the store's recent builds.
Comparison CompareWithHistory(const DiffArguments& arguments, const std::string& path,
                              const GateSettings& settings) {
  std::vector<std::string> digests;
  const auto new_runs =
      SampleFiles(arguments.new_paths, arguments.new_reports, settings, arguments.gate, &digests);
  const HistoryStore store(path, HistoryStore::Access::kRead);
  const std::string series = store.ChooseSeries(arguments.series);
  const HistoryBase base = RecentBase(store, series, settings);
  Comparison comparison = Compare(base.runs, new_runs, settings);
  comparison.notes.insert(comparison.notes.begin(), {"history-base", base.description});
  for (std::size_t i = 0; i < digests.size(); ++i) {
    const std::string build = store.BuildWithRun(series, digests[i]);
    if (build.empty()) continue;
    comparison.notes.push_back(
        {"copied-run", fmt::format("{} is in the history already, in build {}. Compare a build "
                                   "before you add it.",
                                   new_runs[i].name, build)});
    break;
  }
  return comparison;
}

Exit RunDiff(DiffArguments arguments) {
  AssignSides(arguments);
  std::vector<std::string> paths = arguments.base_paths;
  paths.insert(paths.end(), arguments.new_paths.begin(), arguments.new_paths.end());
  RequireOneForEach(arguments.base_reports, arguments.base_paths.size(), "--base-report");
  RequireOneForEach(arguments.new_reports, arguments.new_paths.size(), "--new-report");
  paths.insert(paths.end(), arguments.base_reports.begin(), arguments.base_reports.end());
  paths.insert(paths.end(), arguments.new_reports.begin(), arguments.new_reports.end());
  if (std::count(paths.begin(), paths.end(), "-") > 1) {
    throw Error("only one input can be standard input");
  }
  if (arguments.history) paths.push_back(*arguments.history);
  const GateSettings settings = PrepareGate(arguments.gate, paths);
  if (const auto store = arguments.history) {
    return FinishGate(CompareWithHistory(arguments, *store, settings), arguments.gate);
  }
  if (arguments.base_paths.empty() && settings.budgets.empty() &&
      settings.required_backends.empty()) {
    throw Error(
        "there is nothing to hold the new build against: give a base too, a --budget or "
        "--require-backend");
  }
  const auto base_runs =
      SampleFiles(arguments.base_paths, arguments.base_reports, settings, arguments.gate);
  const auto new_runs =
      SampleFiles(arguments.new_paths, arguments.new_reports, settings, arguments.gate);
  const RunOrder order = arguments.paired ? RunOrder::kPaired : RunOrder::kUnrelated;
  return FinishGate(Compare(base_runs, new_runs, settings, order), arguments.gate);
}

}  // namespace

Action DeclareDiff(CLI::App& command) {
  const auto arguments = std::make_shared<DiffArguments>();
  command
      .add_option("inputs", arguments->inputs,
                  "BASE NEW: a profile of each build. NEW alone checks budgets and back ends")
      ->type_name("FILE");
  command.add_option("--base", arguments->base_paths, "Runs of the base build; five work well")
      ->type_name("FILE");
  command.add_option("--new", arguments->new_paths, "Runs of the new build")->type_name("FILE");
  command
      .add_option("--base-report", arguments->base_reports,
                  "A report to join to each base run, in their order")
      ->type_name("FILE");
  command.add_option("--new-report", arguments->new_reports, "The same for the new runs")
      ->type_name("FILE");
  command.add_flag("--paired", arguments->paired,
                   "The n-th runs of the two sides were made one after the other");
  CLI::Option* history =
      command.add_option("--history", arguments->history,
                         "Take the base from this store: its recent builds since the last change");
  history->type_name("STORE")->excludes("--base", "--base-report", "--paired");
  command.add_option("--series", arguments->series, "Which series of the store")
      ->type_name("NAME")
      ->needs(history);
  DeclareGateArguments(command, arguments->gate);
  command.footer(
      "Exit status: 0 pass, 1 regression, 2 error, 3 inconclusive.\n\n"
      "Example:\n"
      "  inferlap diff --base main-*.json --new branch-*.json -o comment.md\n"
      "  inferlap diff --history history.db --new branch-*.json\n"
      "  inferlap diff run.bin --budget p99=20ms");
  return [arguments] { return RunDiff(*arguments); };
}

}  // namespace inferlap::cli
