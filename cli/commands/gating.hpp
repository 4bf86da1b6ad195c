// What `diff` and `bench` share: the gate's settings, and where its result goes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "commands/command.hpp"
#include "inferlap/decoder/limits.hpp"
#include "inferlap/model/gate.hpp"
#include "inferlap/model/load.hpp"

namespace inferlap::cli {

struct GateArguments {
  std::string settings_file;
  std::optional<std::string> threshold;
  std::optional<std::string> tail_threshold;
  std::optional<std::string> first_threshold;
  std::optional<std::string> min_impact;
  std::vector<std::string> layer_thresholds;
  std::vector<std::string> ignores;
  std::vector<std::string> budgets;
  std::vector<std::string> required_backends;
  bool allow_fallback = false;
  std::optional<std::uint32_t> warmup;

  std::string format;
  std::vector<std::string> outputs;
  bool force = false;
  std::optional<std::size_t> top;
  LoadOptions reading;
  Limits limits;
};

void DeclareGateArguments(CLI::App& command, GateArguments& arguments);

// The file's settings with the flags' on top. Throws Error if any is wrong, or if an output cannot
// be written or is one of the `inputs`. Call it before long work.
GateSettings PrepareGate(const GateArguments& arguments, std::vector<std::string> inputs);

// Warns of the model's problems, and reduces it. Throws Error if it is no profile.
RunSample SampleForGate(const Model& model, const GateSettings& settings);

// Writes the comparison wherever it was asked for, and tells how the command ends.
Exit FinishGate(const Comparison& comparison, const GateArguments& arguments);

}  // namespace inferlap::cli
