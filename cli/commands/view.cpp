// inferlap view: writes the page and opens it.
#include <fmt/format.h>

#include <filesystem>
#include <memory>
#include <ostream>

#include "commands/command.hpp"
#include "inferlap/exporters/export.hpp"
#include "io/console.hpp"
#include "io/files.hpp"
#include "io/loading.hpp"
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
  if (!arguments.output.empty()) {
    CheckAnalysisOutput(arguments.output, arguments.model.Files(), arguments.force);
  }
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
    if (wanted) LogNote("no browser could be opened; the page is whole, and works on any machine");
    WriteOutput("-", [&](std::ostream& out) { out << absolute << '\n'; });
  }
  return ExitFor(model, arguments.model.strict);
}

}  // namespace

Action DeclareView(CLI::App& command) {
  const auto arguments = std::make_shared<ViewArguments>();
  DeclareModelArguments(command, arguments->model);
  command
      .add_option("-o,--output", arguments->output,
                  "Where to write the page; by default, a private temporary file")
      ->type_name("PAGE");
  command.add_flag("--no-open", arguments->no_open, "Print the page's path instead of opening it");
  DeclareForce(command, arguments->force);
  command.footer(
      "Example:\n  inferlap view profile.json\n"
      "  inferlap view profile.json -o for-the-bug-report.html --no-open");
  return [arguments] { return RunView(*arguments); };
}

}  // namespace inferlap::cli
