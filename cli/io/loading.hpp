// The arguments and steps that commands share to get from INPUT to a model.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "commands/command.hpp"
#include "inferlap/decoder/limits.hpp"
#include "inferlap/model/load.hpp"
#include "inferlap/model/model.hpp"
#include "inferlap/model/selection.hpp"

namespace inferlap::cli {

struct ModelArguments {
  std::string input;
  std::string report;
  Selection selection;
  std::optional<std::uint32_t> warmup;
  bool strict = false;
  Limits limits;
  LoadOptions reading;
};

// INPUT, --report, --network, --inferences, --warmup, --strict and how to read.
void DeclareModelArguments(CLI::App& command, ModelArguments& arguments);
// --input-format, --inference and --tick-rate.
void DeclareReading(CLI::App& command, LoadOptions& reading);
// --max-memory and --max-decompressed.
void DeclareLimits(CLI::App& command, Limits& limits);
void DeclareInput(CLI::App& command, std::string& input);
void DeclareStrict(CLI::App& command, bool& strict);
void DeclareWarmup(CLI::App& command, std::optional<std::uint32_t>& warmup);

// Reads one input, with a progress bar on a terminal.
Model LoadFile(const std::string& path, const Limits& limits = {}, const LoadOptions& reading = {});
// Reads, joins, selects and warns.
Model LoadModel(const ModelArguments& arguments);
void WarnOfDiagnostics(const Model& model);

// How a command that showed the model ends.
Exit ExitFor(const Model& model, bool strict);

}  // namespace inferlap::cli
