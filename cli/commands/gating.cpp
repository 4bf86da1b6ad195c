#include "commands/gating.hpp"

#include <algorithm>

#include "commands/input_arguments.hpp"
#include "commands/options.hpp"
#include "commands/output_arguments.hpp"
#include "inferlap/exporters/diff_formats.hpp"
#include "io/console.hpp"
#include "io/output_checks.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

struct GateOutput {
  std::string path;
  const DiffFormat* format;
};

// Without --format, files go by their extension and the table is shown as well.
std::vector<GateOutput> GateOutputs(const GateArguments& arguments) {
  const DiffFormat* chosen = FindDiffFormat(arguments.format);
  const DiffFormat* shown = chosen != nullptr ? chosen : FindDiffFormat("table");
  std::vector<GateOutput> outputs;
  for (const std::string& path : arguments.outputs) {
    const DiffFormat* format = chosen != nullptr || path == "-" ? shown : DiffFormatForPath(path);
    if (format == nullptr) throw UnknownExtension(path, NamesIn(DiffFormats()));
    outputs.push_back({path, format});
  }
  const bool has_standard = std::count(arguments.outputs.begin(), arguments.outputs.end(), "-") > 0;
  if (outputs.empty() || (chosen == nullptr && !has_standard)) outputs.push_back({"-", shown});
  return outputs;
}

}  // namespace

void DeclareGateArguments(CLI::App& command, GateArguments& arguments) {
  AddOption(command, "--format", "NAME", arguments.format,
            "Write the result in this format. By default the extension of each -o decides, and a "
            "table goes to standard output.")
      ->check(OneOf(NamesIn(DiffFormats())));
  AddRepeatedOption(command, "-o,--output", "FILE", arguments.outputs,
                    "Write the result to this file. Repeat it to write several formats.");
  DeclareForce(command, arguments.force);
  DeclareTop(command, arguments.top,
             "Show N layers, or all with 0. By default a table shows those that changed, and a few "
             "others.");
  DeclareWarmup(command, arguments.warmup);
  DeclareGateSettings(command, arguments.settings);
  DeclareReading(command, arguments.reading);
}

GateSettings PrepareGate(const GateArguments& arguments, const Paths& inputs) {
  const Paths files = AllInputs({inputs, {arguments.settings.file}});
  GateSettings settings = arguments.settings.Read();
  if (arguments.warmup) settings.warmup = arguments.warmup;
  for (const GateOutput& output : GateOutputs(arguments)) {
    CheckOutput(output.path, files, arguments.force);
  }
  return settings;
}

Exit FinishGate(const Comparison& comparison, const GateArguments& arguments) {
  for (const GateMessage& note : comparison.notes) {
    // A slip in the settings or the inputs, which whoever runs the command should see in any
    // format.
    if (note.code == "unmatched-pattern" || note.code == "copied-run" || note.code == "same-file")
      LogWarning(note.message);
  }
  for (const GateOutput& output : GateOutputs(arguments)) {
    const DiffStyle style{arguments.top, TerminalFor(output.path)};
    WriteOutput(output.path,
                [&](std::ostream& out) { output.format->write(comparison, style, out); });
  }
  if (comparison.verdict == GateVerdict::kPass) return Exit::kDone;
  return comparison.verdict == GateVerdict::kRegression ? Exit::kFound : Exit::kInconclusive;
}

}  // namespace inferlap::cli
