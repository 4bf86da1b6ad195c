// The arguments that every command of `inferlap history` has.
#pragma once

#include <optional>
#include <string>

#include "commands/options.hpp"

namespace inferlap::cli {

struct StoreArguments {
  std::string path;
  std::optional<std::string> series;
};

inline constexpr const char* kChooseSeriesHelp =
    "Use this series of the store. Without it, the store's only series is used, or else the one "
    "named default.";

inline void DeclareStore(CLI::App& command, StoreArguments& store, const std::string& series_help) {
  AddOption(command, "STORE", "FILE", store.path, "The file that holds the history.")->required();
  // A newer CLI11 would take an empty name, as from an unset variable, for none at all.
  AddParsedOption(
      command, "--series", "NAME", [&store](const std::string& name) { store.series = name; },
      series_help);
}

}  // namespace inferlap::cli
