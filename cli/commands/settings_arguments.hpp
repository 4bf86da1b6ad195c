// The gate's settings, from a file and from flags. `history show` takes some of them too.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "commands/command.hpp"
#include "inferlap/model/gate_settings.hpp"

namespace inferlap::cli {

struct SettingsArguments {
  std::string file;
  // What each flag that was given does to the settings, in the order in which they are declared.
  std::vector<std::function<void(GateSettings&)>> flags;

  // The file's settings with the flags' on top. Throws Error if the file is wrong.
  [[nodiscard]] GateSettings Read() const;
};

void DeclareGateSettings(CLI::App& command, SettingsArguments& arguments);
void DeclareHistorySettings(CLI::App& command, SettingsArguments& arguments);

}  // namespace inferlap::cli
