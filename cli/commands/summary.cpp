// inferlap summary: where the time goes.
#include <map>
#include <memory>

#include "commands/command.hpp"
#include "inferlap/exporters/summary_formats.hpp"
#include "io/console.hpp"
#include "io/loading.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {

Action DeclareSummary(CLI::App& command) {
  struct Arguments {
    ModelArguments model;
    std::string format;
    std::string by = "layer";
    std::optional<std::uint32_t> top;
    std::string output = "-";
    bool force = false;
  };
  static const std::map<std::string, GroupBy> kGroupings{{"layer", GroupBy::kLayer},
                                                         {"operator", GroupBy::kOperator},
                                                         {"backend", GroupBy::kBackend},
                                                         {"kernel", GroupBy::kKernel}};
  const auto arguments = std::make_shared<Arguments>();
  command
      .add_option("--format", arguments->format,
                  "How to write it (by the output's extension, or a table)")
      ->check(OneOf(SummaryFormats()));
  command.add_option("--by", arguments->by, "What a row stands for (layer)")
      ->check(CLI::IsMember(kGroupings));
  command.add_option("--top", arguments->top, "Only the N costliest rows; 0 for all (tables: 20)")
      ->type_name("N");
  command.add_option("-o,--output", arguments->output, "Where to write it (standard output)")
      ->type_name("FILE");
  DeclareForce(command, arguments->force);
  DeclareModelArguments(command, arguments->model);
  command.footer("Example:\n  inferlap summary capture.bin --by backend");

  return [arguments] {
    CheckAnalysisOutput(arguments->output, {arguments->model.input, arguments->model.report},
                        arguments->force);
    const Model model = LoadModel(arguments->model);
    const Summary summary =
        Summarize(model, {arguments->model.warmup, kGroupings.at(arguments->by)});
    const std::string_view format = arguments->format.empty()
                                        ? SummaryFormatForPath(arguments->output).name
                                        : arguments->format;
    const SummaryStyle style{arguments->top,
                             arguments->output == "-" ? StandardOutputTerminal() : Terminal()};
    WriteUntilReaderLeaves(arguments->output, [&](std::ostream& out) {
      FindSummaryFormat(format)->write(model, summary, style, out);
    });
    return ExitFor(model, arguments->model.strict);
  };
}

}  // namespace inferlap::cli
