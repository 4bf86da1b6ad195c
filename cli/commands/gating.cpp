#include "commands/gating.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inferlap/decoder/error.hpp"
#include "inferlap/exporters/diff_formats.hpp"
#include "io/console.hpp"
#include "io/files.hpp"
#include "io/loading.hpp"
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
    if (format == nullptr) {
      throw Error(fmt::format("{}: its extension names no format; give --format", path));
    }
    outputs.push_back({path, format});
  }
  const bool has_standard = std::count(arguments.outputs.begin(), arguments.outputs.end(), "-") > 0;
  if (outputs.empty() || (chosen == nullptr && !has_standard)) outputs.push_back({"-", shown});
  return outputs;
}

template <typename Value>
Value ParseFlag(std::string_view flag, const std::string& text, Value (*parse)(std::string_view)) {
  try {
    return parse(text);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", flag, error.what()));
  }
}

}  // namespace

void DeclareGateArguments(CLI::App& command, GateArguments& arguments) {
  // Each use of these takes one value, so that the inputs may follow.
  const auto add_repeated = [&](const std::string& name, std::vector<std::string>& values,
                                const std::string& type, const std::string& help) {
    command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  };
  command.add_option("--format", arguments.format, "How to write the result (default: table)")
      ->check(OneOf(DiffFormats()));
  add_repeated("-o,--output", arguments.outputs, "FILE",
               "Write the result here, as its extension says; may be repeated");
  DeclareForce(command, arguments.force);
  command.add_option("--top", arguments.top, "Show this many layers, or all with 0")
      ->type_name("N");
  command
      .add_option("--settings,--config", arguments.settings_file,
                  "Read settings from a JSON file; flags override it")
      ->type_name("FILE");
  command.add_option("--threshold", arguments.threshold, "The slowdown to tolerate (default: 5%)")
      ->type_name("PERCENT");
  command
      .add_option("--tail-threshold", arguments.tail_threshold,
                  "Also fail if the slowest inferences get slower by more than this")
      ->type_name("PERCENT");
  command
      .add_option("--first-threshold", arguments.first_threshold,
                  "Also fail if the first inference gets slower by more than this")
      ->type_name("PERCENT");
  add_repeated("--layer-threshold", arguments.layer_thresholds, "PATTERN=PERCENT",
               "Another threshold for some layers");
  add_repeated("--ignore", arguments.ignores, "PATTERN", "Layers that cannot fail the gate");
  add_repeated("--budget", arguments.budgets, "[PATTERN:]median|p99=TIME",
               "An absolute limit for the inference, or for each matching layer");
  command
      .add_option("--min-impact", arguments.min_impact,
                  "Overlook a layer's change below this part of an inference (default: 0.25%)")
      ->type_name("PERCENT");
  command.add_flag("--allow-fallback", arguments.allow_fallback,
                   "Do not fail because a layer fell back to a slower kind of back end");
  add_repeated("--require-backend", arguments.required_backends, "NAME",
               "Fail if a layer runs on any other back end; may be repeated");
  DeclareWarmup(command, arguments.warmup);
  DeclareReading(command, arguments.reading);
  DeclareLimits(command, arguments.limits);
}

GateSettings PrepareGate(const GateArguments& arguments, std::vector<std::string> inputs) {
  GateSettings settings;
  if (!arguments.settings_file.empty()) {
    constexpr std::size_t kMaxBytes = std::size_t{1} << 20;
    const std::string& path = arguments.settings_file;
    settings = ParseGateSettings(ReadSmallFile(path, kMaxBytes), path);
    inputs.push_back(path);
  }
  if (arguments.threshold) {
    settings.threshold = ParseFlag("--threshold", *arguments.threshold, ParsePercentage);
  }
  if (arguments.tail_threshold) {
    settings.tail_threshold =
        ParseFlag("--tail-threshold", *arguments.tail_threshold, ParsePercentage);
  }
  if (arguments.first_threshold) {
    settings.first_threshold =
        ParseFlag("--first-threshold", *arguments.first_threshold, ParsePercentage);
  }
  if (arguments.min_impact) {
    settings.min_impact = ParseFlag("--min-impact", *arguments.min_impact, ParsePercentage);
  }
  for (const std::string& text : arguments.layer_thresholds) {
    settings.rules.push_back(ParseFlag("--layer-threshold", text, ParseLayerThreshold));
  }
  for (const std::string& pattern : arguments.ignores) {
    settings.rules.push_back({.pattern = pattern, .ignore = true});
  }
  for (const std::string& text : arguments.budgets) {
    const Budget budget = ParseFlag("--budget", text, ParseBudget);
    std::erase_if(settings.budgets, [&](const Budget& earlier) {
      return earlier.pattern == budget.pattern && earlier.statistic == budget.statistic;
    });
    settings.budgets.push_back(budget);
  }
  if (!arguments.required_backends.empty())
    settings.required_backends = arguments.required_backends;
  if (arguments.allow_fallback) settings.allow_fallback = true;
  if (arguments.warmup) settings.warmup = arguments.warmup;
  for (const GateOutput& output : GateOutputs(arguments)) {
    CheckAnalysisOutput(output.path, inputs, arguments.force);
  }
  return settings;
}

RunSample SampleForGate(const Model& model, const GateSettings& settings) {
  if (!model.why_not_alone.empty()) throw Error(model.name + ' ' + model.why_not_alone);
  WarnOfDiagnostics(model);
  return SampleRun(model, settings.warmup);
}

Exit FinishGate(const Comparison& comparison, const GateArguments& arguments) {
  for (const GateMessage& note : comparison.notes) {
    // A slip in the settings or the inputs, which whoever runs the command should see in any
    // format.
    if (note.code == "unmatched-pattern" || note.code == "copied-run" || note.code == "same-file")
      LogWarning(note.message);
  }
  for (const GateOutput& output : GateOutputs(arguments)) {
    const DiffStyle style{arguments.top,
                          output.path == "-" ? StandardOutputTerminal() : Terminal{}};
    WriteOutput(output.path,
                [&](std::ostream& out) { output.format->write(comparison, style, out); });
  }
  if (comparison.verdict == GateVerdict::kPass) return Exit::kDone;
  return comparison.verdict == GateVerdict::kRegression ? Exit::kFound : Exit::kInconclusive;
}

}  // namespace inferlap::cli
