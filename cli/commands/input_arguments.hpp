// The arguments that say which profiles to read, and how.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "commands/command.hpp"
#include "io/loading.hpp"

namespace inferlap::cli {

enum class Inputs : std::uint8_t { kOne, kSeveralRuns };

// INPUT, --report, --model, and all of DeclareSelection.
void DeclareModelArguments(CLI::App& command, ModelArguments& arguments,
                           Inputs inputs = Inputs::kOne);
// --network, --inferences, --warmup, --strict, and all of DeclareReading.
void DeclareSelection(CLI::App& command, ModelArguments& arguments);
// --input-format, --inference, --tick-rate, --max-memory and --max-decompressed.
void DeclareReading(CLI::App& command, Reading& reading);
void DeclareInput(CLI::App& command, std::string& input);
void DeclareStrict(CLI::App& command, bool& strict);
void DeclareWarmup(CLI::App& command, std::optional<std::uint32_t>& warmup);

// How a command that showed the model ends.
Exit ExitFor(const Model& model, bool strict);

}  // namespace inferlap::cli
