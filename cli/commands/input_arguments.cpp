#include "commands/input_arguments.hpp"

#include <fmt/format.h>

#include <charconv>

#include "commands/options.hpp"
#include "inferlap/decoder/error.hpp"

namespace inferlap::cli {
namespace {

void ParseInferenceRange(const std::string& text, Selection& selection) {
  const auto refuse = [&] {
    return Error(fmt::format("\"{}\" is not a range A:B with A below B, such as 2:5", text));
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

constexpr const char* kInputHelp =
    "A runtime's profile, or a log that holds one. It may be compressed with gzip or zstd, and - "
    "is standard input.";

}  // namespace

void DeclareModelArguments(CLI::App& command, ModelArguments& arguments, Inputs inputs) {
  if (inputs == Inputs::kOne) {
    DeclareInput(command, arguments.runs.profiles.emplace_back());
  } else {
    AddOption(command, "INPUT", "FILE", arguments.runs.profiles,
              fmt::format("{} Several are taken as runs of one build, and pooled.", kInputHelp))
        ->required();
  }
  AddOption(command, "--model", "FILE", arguments.model_file,
            "Read the model file too, for the layers' shapes, modules and connections. It may be "
            "an .onnx, a .tflite or TensorRT's layer information.");
  AddRepeatedOption(command, "--report", "FILE", arguments.runs.reports,
                    "Join a second profile of the same run. Arm NN, LiteRT, TensorRT and OpenVINO "
                    "can write two. Give it once for each input.");
  DeclareSelection(command, arguments);
}

void DeclareSelection(CLI::App& command, ModelArguments& arguments) {
  AddOption(command, "--network", "ID", arguments.selection.network,
            "Keep only this network, where the profile holds several.");
  AddParsedOption(
      command, "--inferences", "A:B",
      [&](const std::string& text) { ParseInferenceRange(text, arguments.selection); },
      "Keep only the inferences from A up to but not including B. The first is 0.");
  DeclareWarmup(command, arguments.warmup);
  DeclareStrict(command, arguments.strict);
  DeclareReading(command, arguments.reading);
}

void DeclareReading(CLI::App& command, Reading& reading) {
  const std::string group = "Options for unusual inputs";
  AddOption(command, "--input-format", "NAME", reading.options.format,
            "Read the profile as this format. By default its content decides.")
      ->check(OneOf(NamesIn(InputFormats())))
      ->group(group);
  AddOption(command, "--inference", "NAME", reading.options.inference,
            "Take each slice with this name as one inference. This is for the traces of PyTorch, "
            "and other Chrome traces.")
      ->group(group);
  AddOption(command, "--tick-rate", "HZ", reading.options.ticks_per_second,
            "Count this many clock ticks as one second. This is for ExecuTorch, and the default "
            "is 1e9.")
      ->check(CLI::Range(1.0, 1e12).description(""))
      ->group(group);
  AddSizeOption(command, "--max-memory", reading.limits.memory_bytes,
                "Refuse an input that needs more memory than this. The default is 8GiB.")
      ->group(group);
  AddSizeOption(command, "--max-decompressed", reading.limits.decompressed_bytes,
                "Let a compressed input expand to this size, however small it is. The default is "
                "1GiB. A larger input may always expand 500 times.")
      ->group(group);
}

void DeclareInput(CLI::App& command, std::string& input) {
  AddOption(command, "INPUT", "FILE", input, kInputHelp)->required();
}

void DeclareStrict(CLI::App& command, bool& strict) {
  command.add_flag("--strict", strict, "Exit with 1 if the profile is damaged or incomplete.");
}

void DeclareWarmup(CLI::App& command, std::optional<std::uint32_t>& warmup) {
  AddOption(command, "--warmup", "N", warmup,
            "Leave the first N inferences out of the statistics. The default is 1 where there are "
            "several.")
      ->check(WholeNumber(0));
}

Exit ExitFor(const Model& model, bool strict) {
  return strict && !model.IsWhole() ? Exit::kFound : Exit::kDone;
}

}  // namespace inferlap::cli
