#include "io/loading.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "inferlap/decoder/error.hpp"
#include "inferlap/decoder/graph/graph.hpp"
#include "inferlap/model/join.hpp"
#include "inferlap/model/load.hpp"
#include "inferlap/model/pool.hpp"
#include "inferlap/model/summary.hpp"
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

Model LoadRun(const std::string& path, const std::string& report, const Limits& limits,
              const LoadOptions& reading) {
  Model model = LoadFile(path, limits, reading);
  if (!report.empty()) model = JoinReport(std::move(model), LoadFile(report, limits));
  if (!model.why_not_alone.empty()) throw Error(model.name + ' ' + model.why_not_alone);
  WarnOfDiagnostics(model);
  return model;
}

Model JoinModelFile(Model model, const graph::Graph& graph) {
  model = JoinGraph(std::move(model), graph);
  for (const Network& network : model.networks) {
    const std::string place = model.networks.size() > 1 ? DisplayName(model, network) : model.name;
    if (!network.match) {
      LogNote(fmt::format("{} was not made from {}, and is left as it is", place, graph.name));
    } else if (network.match->unknown > 0 || network.match->by_order > 0) {
      const auto log = network.match->unknown > 0 ? LogWarning : LogNote;
      log(fmt::format("{} and {}: {}", place, graph.name,
                      fmt::join(Describe(*network.match), ", ")));
    }
  }
  return model;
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

void DeclareDepth(CLI::App& command, std::optional<std::size_t>& depth) {
  command.add_option("--depth", depth, "With --by module, how many levels (what fits)")
      ->check(CLI::Range(std::size_t{1}, kDeepestModule).description(""))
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
  DeclareSize(command, "--max-memory", limits.memory_bytes,
              "Refuse input that needs more memory (8GiB)");
  DeclareSize(command, "--max-decompressed", limits.decompressed_bytes,
              "Let input grow to this size, however well it was compressed (1GiB)");
}

void DeclareModelArguments(CLI::App& command, ModelArguments& arguments, Inputs inputs) {
  if (inputs == Inputs::kOne) {
    DeclareInput(command, arguments.inputs.emplace_back());
  } else {
    command
        .add_option("INPUT", arguments.inputs,
                    "A profile or a log with one, or several runs to pool; may be gzip, zstd or -")
        ->type_name("FILE")
        ->required();
  }
  command.add_option("--report", arguments.reports, "Join a second profile of the same process")
      ->allow_extra_args(false)
      ->type_name("FILE");
  command
      .add_option("--model", arguments.model_file,
                  "Join the .onnx, .tflite or TensorRT layer information")
      ->type_name("FILE");
  DeclareChoices(command, arguments);
}

void DeclareChoices(CLI::App& command, ModelArguments& arguments) {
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
  Model model = Load(input, reading);
  const auto was_told = [](const Network& network) { return !network.inferences_are.empty(); };
  if (!reading.inference.empty() &&
      std::none_of(model.networks.begin(), model.networks.end(), was_told)) {
    LogWarning(
        fmt::format("{} marks its own inferences, so --inference is not used. To choose some, give "
                    "--inferences A:B.",
                    model.name));
  }
  return model;
}

std::vector<std::string> ModelArguments::Files() const {
  std::vector<std::string> files = inputs;
  files.insert(files.end(), reports.begin(), reports.end());
  files.push_back(model_file);
  return files;
}

void RequireOneForEach(const std::vector<std::string>& files, std::size_t runs,
                       std::string_view option) {
  if (files.empty() || files.size() == runs) return;
  throw Error(fmt::format("{} has {} for {}: give one for each, in the same order", option,
                          FormatCount(files.size(), "file"), FormatCount(runs, "run")));
}

void RequireOneStandardInput(const std::vector<std::string>& paths) {
  if (std::count(paths.begin(), paths.end(), "-") > 1)
    throw Error("two files cannot both be standard input");
}

Model LoadModel(const ModelArguments& arguments) {
  RequireOneStandardInput(arguments.Files());
  RequireOneForEach(arguments.reports, arguments.inputs.size(), "--report");
  // A wrong model file is told of before a long profile is read.
  std::optional<graph::Graph> graph;
  if (!arguments.model_file.empty())
    graph = graph::ReadGraph(arguments.model_file, arguments.limits);
  Model model;
  for (std::size_t i = 0; i < arguments.inputs.size(); ++i) {
    const std::string report = arguments.reports.empty() ? "" : arguments.reports[i];
    Model run = Select(LoadRun(arguments.inputs[i], report, arguments.limits, arguments.reading),
                       arguments.selection);
    model = i == 0 ? std::move(run) : Pool(std::move(model), run);
  }
  if (!graph) return model;
  return JoinModelFile(std::move(model), *graph);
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
