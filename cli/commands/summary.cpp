// inferlap summary: where the time goes.
#include <map>
#include <memory>

#include "commands/command.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/exporters/summary_formats.hpp"
#include "inferlap/model/layer_pattern.hpp"
#include "io/console.hpp"
#include "io/loading.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {

Action DeclareSummary(CLI::App& command) {
  struct Arguments {
    ModelArguments model;
    std::string format;
    std::string by = "layer";
    std::optional<std::size_t> depth;
    std::optional<std::string> layer;
    std::optional<std::uint32_t> top;
    std::string output = "-";
    bool force = false;
  };
  static const std::map<std::string, GroupBy> kGroupings{{"layer", GroupBy::kLayer},
                                                         {"operator", GroupBy::kOperator},
                                                         {"backend", GroupBy::kBackend},
                                                         {"kernel", GroupBy::kKernel},
                                                         {"module", GroupBy::kModule}};
  const auto arguments = std::make_shared<Arguments>();
  command
      .add_option("--format", arguments->format,
                  "How to write it (by the output's extension, or a table)")
      ->check(OneOf(SummaryFormats()));
  command.add_option("--by", arguments->by, "What a row stands for (layer)")
      ->check(CLI::IsMember(kGroupings));
  DeclareDepth(command, arguments->depth);
  command
      .add_option("--layer", arguments->layer, "All that is known of the layers with such a name")
      ->type_name("PATTERN");
  command.add_option("--top", arguments->top, "Only the N costliest rows; 0 for all (tables: 20)")
      ->type_name("N");
  command.add_option("-o,--output", arguments->output, "Where to write it (standard output)")
      ->type_name("FILE");
  DeclareForce(command, arguments->force);
  DeclareModelArguments(command, arguments->model, Inputs::kSeveralRuns);
  command.footer(
      "Example:\n  inferlap summary profile.json --by backend\n"
      "  inferlap summary profile.json --model model.onnx --layer 'block2/*'");

  return [arguments] {
    const GroupBy by = kGroupings.at(arguments->by);
    if (arguments->depth && by != GroupBy::kModule) throw Error("--depth needs --by module");
    if (arguments->layer && by != GroupBy::kLayer)
      throw Error("--layer shows layers, so it does not go with --by " + arguments->by);
    CheckAnalysisOutput(arguments->output, arguments->model.Files(), arguments->force);
    const Model model = LoadModel(arguments->model);
    const Summary summary = Summarize(model, {arguments->model.warmup, by, arguments->depth});
    const std::string_view format = arguments->format.empty()
                                        ? SummaryFormatForPath(arguments->output).name
                                        : arguments->format;
    SummaryStyle style{arguments->top,
                       arguments->output == "-" ? StandardOutputTerminal() : Terminal()};
    if (arguments->layer) style.layers = FindLayers(model, *arguments->layer);
    WriteUntilReaderLeaves(arguments->output, [&](std::ostream& out) {
      FindSummaryFormat(format)->write(model, summary, style, out);
    });
    return ExitFor(model, arguments->model.strict);
  };
}

}  // namespace inferlap::cli
