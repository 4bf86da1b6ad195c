// inferlap export: a whole profile, for other tools.
#include "inferlap/exporters/export.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <memory>

#include "commands/input_arguments.hpp"
#include "commands/options.hpp"
#include "commands/output_arguments.hpp"
#include "io/output_checks.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

struct ExportArguments {
  ModelArguments model;
  OutputArguments output;
  bool flows = false;
};

const ExportFormat& ChooseExportFormat(const OutputArguments& output) {
  const ExportFormat* format =
      output.format.empty() ? ExportFormatForPath(output.path) : FindExportFormat(output.format);
  if (format == nullptr) throw UnknownExtension(output.path, NamesIn(ExportFormats()));
  if (format->name == "perfetto" && output.path == "-" && ::isatty(STDOUT_FILENO) != 0) {
    throw Error("a binary trace would garble the terminal. Name a file with -o, or use a pipe");
  }
  return *format;
}

Exit RunExport(const ExportArguments& arguments) {
  const ExportFormat& format = ChooseExportFormat(arguments.output);
  CheckOutput(arguments.output.path, arguments.model.Files(), arguments.output.force);
  const Model model = LoadModel(arguments.model);
  WriteUntilReaderLeaves(arguments.output.path, [&](std::ostream& out) {
    format.write(model, {arguments.flows, arguments.model.warmup}, out);
  });
  return ExitFor(model, arguments.model.strict);
}

std::string ListExportFormats() {
  std::string list = "Formats, and the extensions that choose them:\n";
  for (const ExportFormat& format : ExportFormats()) {
    list +=
        fmt::format("  {:12}{:10}{}\n", format.name,
                    format.extensions.substr(0, format.extensions.find(' ')), format.description);
  }
  return list;
}

}  // namespace

Action DeclareExport(CLI::App& command) {
  const auto arguments = std::make_shared<ExportArguments>();
  Explain(command, "It writes the profile as a trace, a table, a graph or a flame graph's stacks.",
          {"inferlap export profile.json -o trace.pftrace",
           "inferlap export profile.json -o executions.csv"});
  command.footer(ListExportFormats() + '\n' + command.get_footer());
  AddOption(command, "-o,--output", "FILE", arguments->output.path,
            "Write to this file, or to standard output with -. A name that ends in .gz is "
            "compressed.")
      ->required();
  AddOption(command, "--format", "NAME", arguments->output.format,
            "Write this format. By default the extension of -o decides.")
      ->check(OneOf(NamesIn(ExportFormats())));
  command.add_flag("--flows", arguments->flows,
                   "In a trace, draw an arrow from each layer to those that read its output.");
  DeclareForce(command, arguments->output.force);
  DeclareModelArguments(command, arguments->model);
  return [arguments] { return RunExport(*arguments); };
}

}  // namespace inferlap::cli
