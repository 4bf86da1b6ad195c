// What `diff` and `bench` share: the gate's arguments, and where its result goes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "commands/settings_arguments.hpp"
#include "inferlap/model/gate.hpp"
#include "io/loading.hpp"

namespace inferlap::cli {

inline constexpr std::string_view kGateStatuses =
    "It exits with 0 if the new build passes, with 1 if it fails, with 2 after an error, and with "
    "3 if the runs cannot tell.";

struct GateArguments {
  SettingsArguments settings;
  std::optional<std::uint32_t> warmup;
  std::string format;
  Paths outputs;
  bool force = false;
  std::optional<std::size_t> top;
  Reading reading;
};

void DeclareGateArguments(CLI::App& command, GateArguments& arguments);

// Reads the settings and checks the outputs. Call it before long work. Throws Error.
GateSettings PrepareGate(const GateArguments& arguments, const Paths& inputs);

// Writes the comparison wherever it was asked for, and tells how the command ends.
Exit FinishGate(const Comparison& comparison, const GateArguments& arguments);

}  // namespace inferlap::cli
