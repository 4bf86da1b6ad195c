// inferlap compare: profiles side by side, with no verdict.
#include <memory>

#include "commands/input_arguments.hpp"
#include "commands/options.hpp"
#include "commands/output_arguments.hpp"
#include "inferlap/exporters/compare_formats.hpp"
#include "io/console.hpp"
#include "io/output_checks.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

struct CompareArguments {
  Paths profiles;
  Paths reports;
  Paths model_files;
  ModelArguments shared;  // All but the files, for every profile alike.
  Grouping grouping;
  std::optional<std::size_t> top;
  OutputArguments output;
};

Exit RunCompare(CompareArguments arguments) {
  const std::size_t count = arguments.profiles.size();
  const OutputArguments& output = arguments.output;
  if (count < 2) throw Error("give two profiles or more. To see just one, use `inferlap summary`");
  arguments.grouping.Check();
  if (arguments.model_files.size() == 1)
    arguments.model_files.resize(count, std::string(arguments.model_files.front()));
  RequireOneForEach(arguments.reports, arguments.profiles, "--report");
  RequireOneForEach(arguments.model_files, arguments.profiles, "--model");
  CheckOutput(output.path,
              AllInputs({arguments.profiles, arguments.reports, arguments.model_files}),
              output.force);
  const CompareFormat& format = ChooseCompareFormat(output.format, output.path);
  WarnIfTableIsMisnamed(output, format.name);

  // One model at a time is in memory.
  std::vector<ComparedProfile> profiles;
  Exit exit = Exit::kDone;
  for (std::size_t i = 0; i < count; ++i) {
    ModelArguments one = arguments.shared;
    one.runs.profiles = {arguments.profiles[i]};
    if (!arguments.reports.empty()) one.runs.reports = {arguments.reports[i]};
    if (!arguments.model_files.empty()) one.model_file = arguments.model_files[i];
    const Model model = LoadModel(one);
    if (model.layers.empty()) throw Error(model.name + " has no layers to compare");
    profiles.push_back(ProfileToCompare(model, one.warmup));
    exit = std::max(exit, ExitFor(model, one.strict));
  }
  const SideBySide table =
      LaySideBySide(std::move(profiles), arguments.grouping.by, arguments.grouping.depth);
  WriteOutput(output.path, [&](std::ostream& out) {
    format.write(table, {arguments.top, TerminalFor(output.path)}, out);
  });
  return exit;
}

}  // namespace

Action DeclareCompare(CLI::App& command) {
  const auto arguments = std::make_shared<CompareArguments>();
  Explain(command,
          "It shows each layer's time in each profile, and its ratio to the time in the first. It "
          "does not allow for noise. To find out whether a build is slower, use `inferlap diff`.",
          {"inferlap compare cpu.json gpu.json --by operator",
           "inferlap compare float.json int8.json --model float.onnx --model int8.onnx"});
  AddOption(command, "INPUT", "FILE", arguments->profiles,
            "Two or more profiles. They may come from different runtimes.")
      ->required();
  DeclareGrouping(command, arguments->grouping,
                  {GroupBy::kLayer, GroupBy::kOperator, GroupBy::kBackend, GroupBy::kModule});
  DeclareTop(command, arguments->top,
             "Show only the N rows that take the most time, or all rows with 0. By default a table "
             "has 20, and JSON, CSV and HTML have all.");
  DeclareOutput(command, arguments->output, NamesIn(CompareFormats()));
  AddRepeatedOption(command, "--model", "FILE", arguments->model_files,
                    "Read the model file too, which helps to match the layers. Give it once for "
                    "all inputs, or once for each.");
  AddRepeatedOption(command, "--report", "FILE", arguments->reports,
                    "Join a second profile of the same run. Give it once for each input.");
  DeclareSelection(command, arguments->shared);
  return [arguments] { return RunCompare(*arguments); };
}

}  // namespace inferlap::cli
