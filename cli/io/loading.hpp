// The arguments and steps that commands share to get from INPUT to a model.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "commands/command.hpp"
#include "inferlap/decoder/limits.hpp"
#include "inferlap/model/load.hpp"
#include "inferlap/model/model.hpp"
#include "inferlap/model/selection.hpp"

namespace inferlap::cli {

struct ModelArguments {
  std::vector<std::string> inputs;   // Runs of one build.
  std::vector<std::string> reports;  // None, or one for each input.
  std::string model_file;
  Selection selection;
  std::optional<std::uint32_t> warmup;
  bool strict = false;
  Limits limits;
  LoadOptions reading;

  [[nodiscard]] std::vector<std::string> Files() const;
};

enum class Inputs : std::uint8_t { kOne, kSeveralRuns };

// INPUT, --report, --model, and the choices.
void DeclareModelArguments(CLI::App& command, ModelArguments& arguments,
                           Inputs inputs = Inputs::kOne);
// --network, --inferences, --warmup, --strict, how to read, and the limits.
void DeclareChoices(CLI::App& command, ModelArguments& arguments);
// --input-format, --inference and --tick-rate.
void DeclareReading(CLI::App& command, LoadOptions& reading);
// --max-memory and --max-decompressed.
void DeclareLimits(CLI::App& command, Limits& limits);
void DeclareInput(CLI::App& command, std::string& input);
void DeclareDepth(CLI::App& command, std::optional<std::size_t>& depth);
void DeclareStrict(CLI::App& command, bool& strict);
void DeclareWarmup(CLI::App& command, std::optional<std::uint32_t>& warmup);

// Reads one input, with a progress bar on a terminal.
Model LoadFile(const std::string& path, const Limits& limits = {}, const LoadOptions& reading = {});
// Throws Error unless there are no `files`, or one for each run.
void RequireOneForEach(const std::vector<std::string>& files, std::size_t runs,
                       std::string_view option);
void RequireOneStandardInput(const std::vector<std::string>& paths);
// Reads, joins, selects, pools and warns.
Model LoadModel(const ModelArguments& arguments);
void WarnOfDiagnostics(const Model& model);

// How a command that showed the model ends.
Exit ExitFor(const Model& model, bool strict);

}  // namespace inferlap::cli
