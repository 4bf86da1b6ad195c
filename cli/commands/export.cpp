// inferlap export: the whole model, for other tools.
#include "inferlap/exporters/export.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <memory>

#include "commands/command.hpp"
#include "inferlap/decoder/error.hpp"
#include "io/loading.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

const ExportFormat& ChooseExportFormat(const std::string& name, const std::string& output) {
  const ExportFormat* format = name.empty() ? ExportFormatForPath(output) : FindExportFormat(name);
  if (format == nullptr) {
    throw Error(fmt::format("the name \"{}\" does not tell the format. Add --format with one of {}",
                            output, OneOf(ExportFormats()).get_description()));
  }
  if (format->name == "perfetto" && output == "-" && ::isatty(STDOUT_FILENO) != 0) {
    throw Error("a binary trace would garble the terminal. Give -o a file, or pipe it on");
  }
  return *format;
}

}  // namespace

Action DeclareExport(CLI::App& command) {
  struct Arguments {
    ModelArguments model;
    std::string output;
    std::string format;
    bool flows = false;
    bool force = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("-o,--output", arguments->output, "Where to write; may end in .gz, or be -")
      ->type_name("FILE")
      ->required();
  command.add_option("--format", arguments->format, "What to write (by the output's extension)")
      ->check(OneOf(ExportFormats()));
  command.add_flag("--flows", arguments->flows, "In a trace, draw arrows along connections");
  DeclareForce(command, arguments->force);
  DeclareModelArguments(command, arguments->model);
  std::string footer = "Formats:\n";
  for (const ExportFormat& format : ExportFormats()) {
    footer +=
        fmt::format("  {:12}{:10}{}\n", format.name,
                    format.extensions.substr(0, format.extensions.find(' ')), format.description);
  }
  command.footer(footer + "\nExample:\n  inferlap export profile.json -o trace.json");

  return [arguments] {
    const ExportFormat& format = ChooseExportFormat(arguments->format, arguments->output);
    CheckAnalysisOutput(arguments->output, arguments->model.Files(), arguments->force);
    const Model model = LoadModel(arguments->model);
    WriteUntilReaderLeaves(arguments->output, [&](std::ostream& out) {
      format.write(model, {arguments->flows, arguments->model.warmup}, out);
    });
    return ExitFor(model, arguments->model.strict);
  };
}

}  // namespace inferlap::cli
