// inferlap diff: is the new build slower than the base?
#include <fmt/format.h>

#include <memory>

#include "commands/gating.hpp"
#include "commands/options.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/history.hpp"

namespace inferlap::cli {
namespace {

struct DiffArguments {
  Paths inputs;
  RunFiles base_runs;
  RunFiles new_runs;
  std::optional<std::string> history;
  std::optional<std::string> series;
  bool paired = false;
  GateArguments gate;
};

// Turns `BASE NEW`, or a lone `NEW`, into --base and --new.
void AssignSides(DiffArguments& arguments) {
  Paths& base_profiles = arguments.base_runs.profiles;
  Paths& new_profiles = arguments.new_runs.profiles;
  if (arguments.history && new_profiles.empty()) new_profiles.swap(arguments.inputs);
  if (!arguments.inputs.empty()) {
    if (arguments.inputs.size() > 2 || !base_profiles.empty() || !new_profiles.empty()) {
      throw Error("give either BASE NEW, or any number of runs as --base A... --new B...");
    }
    if (arguments.inputs.size() == 2) base_profiles = {arguments.inputs.front()};
    new_profiles = {arguments.inputs.back()};
  }
  if (new_profiles.empty()) {
    throw Error("there is no new build to check. Give BASE NEW, or --base A... --new B...");
  }
}

// One model at a time is in memory, however many runs there are.
std::vector<RunSample> SampleFiles(const RunFiles& files, const GateSettings& settings,
                                   const Reading& reading,
                                   std::vector<std::string>* digests = nullptr) {
  std::vector<RunSample> runs;
  runs.reserve(files.profiles.size());
  for (std::size_t i = 0; i < files.profiles.size(); ++i) {
    const Model model = LoadRun(files, i, reading);
    runs.push_back(SampleRun(model, settings.warmup));
    if (digests != nullptr) digests->push_back(DigestOf(model));
  }
  return runs;
}

// The base is the store's recent builds.
Comparison CompareWithStore(const DiffArguments& arguments, const std::string& path,
                            const GateSettings& settings) {
  std::vector<std::string> digests;
  const auto new_runs = SampleFiles(arguments.new_runs, settings, arguments.gate.reading, &digests);
  const HistoryStore store(path, HistoryStore::Access::kRead);
  return CompareWithHistory(store, store.ChooseSeries(arguments.series), new_runs, digests,
                            settings);
}

Exit RunDiff(DiffArguments arguments) {
  AssignSides(arguments);
  const RunFiles& base_files = arguments.base_runs;
  const RunFiles& new_files = arguments.new_runs;
  RequireOneForEach(base_files.reports, base_files.profiles, "--base-report");
  RequireOneForEach(new_files.reports, new_files.profiles, "--new-report");
  const GateSettings settings =
      PrepareGate(arguments.gate, AllInputs({base_files.profiles,
                                             base_files.reports,
                                             new_files.profiles,
                                             new_files.reports,
                                             {arguments.history.value_or("")}}));
  if (const auto store = arguments.history) {
    return FinishGate(CompareWithStore(arguments, *store, settings), arguments.gate);
  }
  if (base_files.profiles.empty() && settings.budgets.empty() &&
      settings.required_backends.empty()) {
    throw Error(
        "there is nothing to check the new build against, so give a base build too, or --budget, "
        "or "
        "--require-backend");
  }
  const auto base_runs = SampleFiles(base_files, settings, arguments.gate.reading);
  const auto new_runs = SampleFiles(new_files, settings, arguments.gate.reading);
  const RunOrder order = arguments.paired ? RunOrder::kPaired : RunOrder::kUnrelated;
  return FinishGate(Compare(base_runs, new_runs, settings, order), arguments.gate);
}

}  // namespace

Action DeclareDiff(CLI::App& command) {
  const auto arguments = std::make_shared<DiffArguments>();
  Explain(
      command,
      fmt::format("A run is one start of the application, and gives one profile. Give about five "
                  "runs of each build, so that a real change can be told from noise. {}",
                  kGateStatuses),
      {"inferlap diff --base main-*.json --new branch-*.json -o comment.md",
       "inferlap diff --history history.db --new branch-*.json",
       "inferlap diff profile.json --budget p99=20ms"});
  AddOption(command, "INPUT", "FILE", arguments->inputs,
            "BASE NEW is short for --base BASE --new NEW. With NEW alone, only --budget and "
            "--require-backend are checked.");
  AddOption(command, "--base", "FILE", arguments->base_runs.profiles,
            "Take these profiles as the runs of the base build.");
  AddOption(command, "--new", "FILE", arguments->new_runs.profiles,
            "Take these profiles as the runs of the new build.");
  AddOption(command, "--base-report", "FILE", arguments->base_runs.reports,
            "Join a second profile to each base run, in the same order.");
  AddOption(command, "--new-report", "FILE", arguments->new_runs.reports,
            "Join a second profile to each new run, in the same order.");
  command.add_flag("--paired", arguments->paired,
                   "Compare the runs in pairs. Use it if each new run was made right after the "
                   "base run in the same position.");
  CLI::Option* history =
      AddOption(command, "--history", "FILE", arguments->history,
                "Take the base from a store that `inferlap history add` wrote. The base is its "
                "recent builds, since the last change.")
          ->excludes("--base", "--base-report", "--paired");
  AddOption(command, "--series", "NAME", arguments->series,
            "With --history, use this series of the store.")
      ->needs(history);
  DeclareGateArguments(command, arguments->gate);
  return [arguments] { return RunDiff(*arguments); };
}

}  // namespace inferlap::cli
