// inferlap summary: where the time goes.
#include <fmt/format.h>

#include <memory>

#include "commands/input_arguments.hpp"
#include "commands/options.hpp"
#include "commands/output_arguments.hpp"
#include "inferlap/exporters/summary_formats.hpp"
#include "inferlap/model/layer_pattern.hpp"
#include "io/console.hpp"
#include "io/output_checks.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

struct SummaryArguments {
  ModelArguments model;
  Grouping grouping;
  std::optional<std::string> layer;
  std::optional<std::size_t> top;
  OutputArguments output;
};

Exit RunSummary(const SummaryArguments& arguments) {
  const Grouping& grouping = arguments.grouping;
  const OutputArguments& output = arguments.output;
  grouping.Check();
  if (arguments.layer && grouping.by != GroupBy::kLayer) {
    throw Error(
        fmt::format("--layer shows layers, so it does not go with --by {}", NameOf(grouping.by)));
  }
  CheckOutput(output.path, arguments.model.Files(), output.force);
  const SummaryFormat& format =
      output.format.empty() ? SummaryFormatForPath(output.path) : *FindSummaryFormat(output.format);
  WarnIfTableIsMisnamed(output, format.name);

  const Model model = LoadModel(arguments.model);
  const Summary summary = Summarize(model, {arguments.model.warmup, grouping.by, grouping.depth});
  SummaryStyle style{arguments.top, TerminalFor(output.path)};
  if (arguments.layer) style.layers = FindLayers(model, *arguments.layer);
  WriteUntilReaderLeaves(output.path,
                         [&](std::ostream& out) { format.write(model, summary, style, out); });
  return ExitFor(model, arguments.model.strict);
}

}  // namespace

Action DeclareSummary(CLI::App& command) {
  const auto arguments = std::make_shared<SummaryArguments>();
  Explain(command,
          "It shows how long an inference takes, lists the layers that take the most time, and "
          "points out what deserves attention.",
          {"inferlap summary profile.json", "inferlap summary profile.json --by operator",
           "inferlap summary profile.json --model model.onnx --layer 'block2/*'"});
  DeclareGrouping(
      command, arguments->grouping,
      {GroupBy::kLayer, GroupBy::kOperator, GroupBy::kBackend, GroupBy::kKernel, GroupBy::kModule});
  AddOption(command, "--layer", "PATTERN", arguments->layer,
            "Show all that is known about the layers with this name. It may hold wildcards.");
  DeclareTop(command, arguments->top,
             "Show only the N rows that take the most time, or all rows with 0. By default a table "
             "has 20, and JSON and CSV have all.");
  DeclareOutput(command, arguments->output, NamesIn(SummaryFormats()));
  DeclareModelArguments(command, arguments->model, Inputs::kSeveralRuns);
  return [arguments] { return RunSummary(*arguments); };
}

}  // namespace inferlap::cli
