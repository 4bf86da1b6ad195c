// inferlap compare: profiles side by side, with no verdict.
#include <map>
#include <memory>

#include "commands/command.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/exporters/compare_formats.hpp"
#include "io/console.hpp"
#include "io/loading.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

struct CompareArguments {
  std::vector<std::string> inputs;
  std::vector<std::string> reports;
  std::vector<std::string> model_files;
  std::string by = "layer";
  std::optional<std::size_t> depth;
  std::string format;
  std::optional<std::size_t> top;
  std::string output = "-";
  bool force = false;
  ModelArguments each;
};

const std::map<std::string, GroupBy>& Comparisons() {
  static const std::map<std::string, GroupBy> kComparisons{{"layer", GroupBy::kLayer},
                                                           {"operator", GroupBy::kOperator},
                                                           {"module", GroupBy::kModule},
                                                           {"backend", GroupBy::kBackend}};
  return kComparisons;
}

Exit RunCompare(CompareArguments arguments) {
  const GroupBy by = Comparisons().at(arguments.by);
  const std::size_t count = arguments.inputs.size();
  if (count < 2) throw Error("give two profiles or more. `inferlap summary` shows one");
  if (arguments.depth && by != GroupBy::kModule) throw Error("--depth needs --by module");
  if (arguments.model_files.size() == 1)
    arguments.model_files.resize(count, std::string(arguments.model_files.front()));
  RequireOneForEach(arguments.reports, count, "--report");
  RequireOneForEach(arguments.model_files, count, "--model");
  std::vector<std::string> files = arguments.inputs;
  files.insert(files.end(), arguments.reports.begin(), arguments.reports.end());
  files.insert(files.end(), arguments.model_files.begin(), arguments.model_files.end());
  RequireOneStandardInput(files);
  CheckAnalysisOutput(arguments.output, files, arguments.force);

  // One model at a time is in memory.
  std::vector<ProfileOutline> profiles;
  Exit exit = Exit::kDone;
  for (std::size_t i = 0; i < count; ++i) {
    ModelArguments& one = arguments.each;
    one.inputs = {arguments.inputs[i]};
    if (!arguments.reports.empty()) one.reports = {arguments.reports[i]};
    if (!arguments.model_files.empty()) one.model_file = arguments.model_files[i];
    const Model model = LoadModel(one);
    if (model.layers.empty()) throw Error(model.name + " has no layers to compare");
    profiles.push_back(OutlineProfile(model, one.warmup));
    exit = std::max(exit, ExitFor(model, one.strict));
  }
  const SideBySide table = LaySideBySide(std::move(profiles), by, arguments.depth);
  const CompareStyle style{arguments.top,
                           arguments.output == "-" ? StandardOutputTerminal() : Terminal()};
  WriteOutput(arguments.output, [&](std::ostream& out) {
    ChooseCompareFormat(arguments.format, arguments.output).write(table, style, out);
  });
  return exit;
}

}  // namespace

Action DeclareCompare(CLI::App& command) {
  const auto arguments = std::make_shared<CompareArguments>();
  command
      .add_option("inputs", arguments->inputs,
                  "A B [C...]: profiles of any runtimes. Ratios are to A")
      ->type_name("FILE")
      ->required();
  command.add_option("--by", arguments->by, "What a row stands for (layer)")
      ->check(CLI::IsMember(Comparisons()));
  DeclareDepth(command, arguments->depth);
  command
      .add_option("--format", arguments->format,
                  "How to write it (by the output's extension, or a table)")
      ->check(OneOf(CompareFormats()));
  command.add_option("--top", arguments->top, "Only the N costliest rows; 0 for all (tables: 20)")
      ->type_name("N");
  command.add_option("-o,--output", arguments->output, "Where to write it (standard output)")
      ->type_name("FILE");
  DeclareForce(command, arguments->force);
  command
      .add_option("--report", arguments->reports,
                  "A second profile of the same process, once for each input")
      ->allow_extra_args(false)
      ->type_name("FILE");
  command
      .add_option("--model", arguments->model_files,
                  "The model file, once for all inputs or once for each")
      ->allow_extra_args(false)
      ->type_name("FILE");
  DeclareChoices(command, arguments->each);
  command.footer(
      "Example:\n  inferlap compare cpu.json gpu.json --by operator\n"
      "  inferlap compare float.json int8.json --model float.onnx --model int8.onnx");
  return [arguments] { return RunCompare(*arguments); };
}

}  // namespace inferlap::cli
