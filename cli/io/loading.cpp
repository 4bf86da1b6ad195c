#include "io/loading.hpp"

#include <fmt/format.h>

#include <charconv>

#include "inferlap/decoder/error.hpp"
#include "inferlap/model/join.hpp"
#include "inferlap/model/load.hpp"
#include "inferlap/model/units.hpp"
#include "io/console.hpp"

namespace inferlap::cli {
namespace {

void ParseInferenceRange(const std::string& text, Selection& selection) {
  const auto refuse = [&] {
    return CLI::ValidationError(
        "--inferences", fmt::format("\"{}\" is not a range A:B with A below B, such as 2:5", text));
  };
  const auto number = [&](std::string_view digits) {
    std::uint32_t value = 0;
    const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), value);
    if (failure != std::errc() || end != digits.end()) throw refuse();
    return value;
  };
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) throw refuse();
  if (colon > 0) selection.first = number(text.substr(0, colon));
  if (colon + 1 < text.size()) selection.end = number(text.substr(colon + 1));
  if (selection.end && *selection.end <= selection.first) throw refuse();
}

void DeclareSize(CLI::App& command, const std::string& name, std::uint64_t& bytes,
                 const std::string& help) {
  command.add_option(name, bytes, help)
      ->transform(CLI::AsSizeValue(true).description(""))
      ->type_name("SIZE")
      ->group("Limits");
}

}  // namespace

void DeclareInput(CLI::App& command, std::string& input) {
  command
      .add_option("INPUT", input, "A runtime's profile, or a log with one; may be gzip, zstd or -")
      ->type_name("FILE")
      ->required();
}

void DeclareStrict(CLI::App& command, bool& strict) {
  command.add_flag("--strict", strict, "Exit with 1 if the input is damaged or incomplete");
}

void DeclareWarmup(CLI::App& command, std::optional<std::uint32_t>& warmup) {
  command
      .add_option("--warmup", warmup,
                  "Leave out each network's first N inferences (1 if there are several)")
      ->type_name("N");
}

void DeclareReading(CLI::App& command, LoadOptions& reading) {
  command.add_option("--input-format", reading.format, "What it is (by its content)")
      ->check(OneOf(InputFormats()))
      ->group("Reading");
  command
      .add_option("--inference", reading.inference,
                  "In a trace, the name of the slice that is one inference")
      ->type_name("NAME")
      ->group("Reading");
  command
      .add_option("--tick-rate", reading.ticks_per_second,
                  "Ticks a second, where a profile counts ticks (1e9)")
      ->check(CLI::Range(1.0, 1e12).description(""))
      ->type_name("HZ")
      ->group("Reading");
}

void DeclareLimits(CLI::App& command, Limits& limits) {
  DeclareSize(command, "--max-memory", limits.memory_bytes, "Refuse input that needs more (8GiB)");
  DeclareSize(command, "--max-decompressed", limits.decompressed_bytes,
              "Let input grow to this size, however well it was compressed (1GiB)");
}

void DeclareModelArguments(CLI::App& command, ModelArguments& arguments) {
  DeclareInput(command, arguments.input);
  command.add_option("--report", arguments.report, "Join a second profile of the same process")
      ->type_name("FILE");
  command.add_option("--network", arguments.selection.network, "Only the network with this id")
      ->type_name("ID");
  command
      .add_option_function<std::string>(
          "--inferences",
          [&](const std::string& text) { ParseInferenceRange(text, arguments.selection); },
          "Only inferences A up to but not including B, counting from 0")
      ->type_name("A:B");
  DeclareWarmup(command, arguments.warmup);
  DeclareStrict(command, arguments.strict);
  DeclareReading(command, arguments.reading);
  DeclareLimits(command, arguments.limits);
}

Model LoadFile(const std::string& path, const Limits& limits, const LoadOptions& reading) {
  Input input = Input::Open(path, limits, Input::Accept::kAnything);
  StatusLine status;
  input.OnProgress([&](std::uint64_t read, std::optional<std::uint64_t> total) {
    if (total && *total > 0) {
      status.ShowBar("reading " + input.Name(),
                     static_cast<double>(read) / static_cast<double>(*total));
    } else {
      status.Show(fmt::format("reading {}: {}", input.Name(), FormatBytes(read)));
    }
  });
  return Load(input, reading);
}

Model LoadModel(const ModelArguments& arguments) {
  if (arguments.input == "-" && arguments.report == "-") {
    throw Error("INPUT and --report cannot both be standard input");
  }
  Model model = LoadFile(arguments.input, arguments.limits, arguments.reading);
  if (!arguments.report.empty()) {
    model = JoinReport(std::move(model), LoadFile(arguments.report, arguments.limits));
  }
  if (!model.why_not_alone.empty()) throw Error(model.name + ' ' + model.why_not_alone);
  WarnOfDiagnostics(model);
  return Select(std::move(model), arguments.selection);
}

void WarnOfDiagnostics(const Model& model) {
  for (const Diagnostic& diagnostic : model.diagnostics) {
    const ProblemInfo& info = InfoOf(diagnostic.problem);
    const auto log = info.severity == Severity::kInfo ? LogNote : LogWarning;
    log(fmt::format("{}: {} [{}]", model.name, Printable(Describe(diagnostic)), info.code));
  }
}

Exit ExitFor(const Model& model, bool strict) {
  return strict && !model.IsWhole() ? Exit::kFound : Exit::kDone;
}

}  // namespace inferlap::cli
