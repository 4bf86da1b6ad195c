// inferlap view: writes the page and opens it.
#include <fmt/format.h>

#include <filesystem>
#include <memory>
#include <ostream>

#include "commands/input_arguments.hpp"
#include "commands/options.hpp"
#include "commands/output_arguments.hpp"
#include "inferlap/exporters/export.hpp"
#include "io/console.hpp"
#include "io/files.hpp"
#include "io/output_checks.hpp"
#include "io/output_file.hpp"
#include "process/browser.hpp"

namespace inferlap::cli {
namespace {

struct ViewArguments {
  ModelArguments model;
  std::string output;
  bool no_open = false;
  bool force = false;
};

Exit RunView(const ViewArguments& arguments) {
  const Paths inputs = arguments.model.Files();
  if (!arguments.output.empty()) CheckOutput(arguments.output, inputs, arguments.force);
  const Model model = LoadModel(arguments.model);
  // A temporary page stays, because the browser reads it later.
  const std::string path =
      arguments.output.empty() ? MakePrivateFolder() + "/page.html" : arguments.output;
  WriteOutput(path, [&](std::ostream& out) {
    FindExportFormat("html")->write(model, {.warmup = arguments.model.warmup}, out);
  });
  if (path == "-" || !std::filesystem::is_regular_file(path)) {
    return ExitFor(model, arguments.model.strict);
  }

  const std::string absolute = std::filesystem::absolute(path).lexically_normal();
  // Browsers do not unpack a file from disk.
  const bool wanted = !arguments.no_open && !path.ends_with(".gz");
  if (wanted && OpenInBrowser(absolute)) {
    LogNote(fmt::format("opened {}", absolute));
  } else {
    if (wanted)
      LogNote(
          "no browser could be opened. You can copy the page to any machine, and open it there");
    WriteOutput("-", [&](std::ostream& out) { out << absolute << '\n'; });
  }
  return ExitFor(model, arguments.model.strict);
}

}  // namespace

Action DeclareView(CLI::App& command) {
  const auto arguments = std::make_shared<ViewArguments>();
  Explain(
      command,
      "The page has an overview, a timeline, a table of layers, the network's graph and a chart "
      "of latency. It is one file that works offline, so it can be passed on.",
      {"inferlap view profile.json",
       "inferlap view profile.json -o for-the-bug-report.html --no-open"});
  AddOption(command, "-o,--output", "FILE", arguments->output,
            "Write the page to this file. By default it goes to a private temporary folder.");
  command.add_flag("--no-open", arguments->no_open, "Print the page's path instead of opening it.");
  DeclareForce(command, arguments->force);
  DeclareModelArguments(command, arguments->model);
  return [arguments] { return RunView(*arguments); };
}

}  // namespace inferlap::cli
