#include "commands/settings_arguments.hpp"

#include "commands/options.hpp"
#include "io/files.hpp"

namespace inferlap::cli {
namespace {

template <typename Field>
void DeclarePercentage(CLI::App& command, SettingsArguments& arguments, const std::string& name,
                       Field GateSettings::*field, const std::string& help) {
  const auto take = [&arguments, field](const std::string& text) {
    arguments.flags.emplace_back([field, value = ParsePercentage(text)](GateSettings& settings) {
      settings.*field = value;
    });
  };
  AddParsedOption(command, name, "PERCENT", take, help);
}

void AddRule(SettingsArguments& arguments, const LayerRule& rule) {
  arguments.flags.emplace_back([rule](GateSettings& settings) { settings.rules.push_back(rule); });
}

// A flag's budget replaces the file's for the same layers and statistic.
void AddBudget(SettingsArguments& arguments, const Budget& budget) {
  arguments.flags.emplace_back([budget](GateSettings& settings) {
    std::erase_if(settings.budgets, [&](const Budget& earlier) {
      return earlier.pattern == budget.pattern && earlier.statistic == budget.statistic;
    });
    settings.budgets.push_back(budget);
  });
}

void DeclareIgnore(CLI::App& command, SettingsArguments& arguments, const std::string& help) {
  const auto take = [&arguments](const std::string& pattern) {
    AddRule(arguments, {.pattern = pattern, .ignore = true});
  };
  AddRepeatedParsedOption(command, "--ignore", "PATTERN", take,
                          help + " A pattern is a name, and may hold wildcards.");
}

void DeclareMinImpact(CLI::App& command, SettingsArguments& arguments) {
  DeclarePercentage(command, arguments, "--min-impact", &GateSettings::min_impact,
                    "Overlook a layer's change if it is less than this part of all layers' time. "
                    "The default is 0.25%.");
}

void DeclareSettingsFile(CLI::App& command, SettingsArguments& arguments) {
  AddOption(command, "--settings,--config", "FILE", arguments.file,
            "Read thresholds and other settings from this JSON file. Options override it.");
}

}  // namespace

GateSettings SettingsArguments::Read() const {
  constexpr std::size_t kMaxBytes = std::size_t{1} << 20;
  GateSettings settings;
  if (!file.empty()) settings = ParseGateSettings(ReadSmallFile(file, kMaxBytes), file);
  for (const auto& apply : flags) apply(settings);
  return settings;
}

void DeclareGateSettings(CLI::App& command, SettingsArguments& arguments) {
  const std::string earlier_group = command.option_defaults()->get_group();
  command.option_defaults()->group("Options that decide what fails");
  DeclarePercentage(command, arguments, "--threshold", &GateSettings::threshold,
                    "Fail if a layer or the whole inference is slower by more than this. The "
                    "default is 5%.");
  DeclarePercentage(command, arguments, "--tail-threshold", &GateSettings::tail_threshold,
                    "Also fail if the slowest inferences are slower by more than this.");
  DeclarePercentage(command, arguments, "--first-threshold", &GateSettings::first_threshold,
                    "Also fail if the first inference is slower by more than this.");
  AddRepeatedParsedOption(
      command, "--layer-threshold", "PATTERN=PERCENT",
      [&](const std::string& text) { AddRule(arguments, ParseLayerThreshold(text)); },
      "Give the matching layers a threshold of their own. Repeat it for other patterns.");
  DeclareIgnore(command, arguments, "Never fail because of the matching layers.");
  AddRepeatedParsedOption(
      command, "--budget", "[PATTERN:]median|p99=TIME",
      [&](const std::string& text) { AddBudget(arguments, ParseBudget(text)); },
      "Fail if an inference, or a matching layer, takes longer than this. Examples are p99=20ms "
      "and 'conv*:median=400us'. Repeat it for more limits.");
  DeclareMinImpact(command, arguments);
  command.add_flag_callback(
      "--allow-fallback",
      [&] {
        arguments.flags.emplace_back(
            [](GateSettings& settings) { settings.allow_fallback = true; });
      },
      "Do not fail just because a layer moved to a slower kind of back end.");
  const auto require = [&](const std::vector<std::string>& names) {
    arguments.flags.emplace_back(
        [names](GateSettings& settings) { settings.required_backends = names; });
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--require-backend", require,
          "Fail if a layer runs on any other back end. Repeat it to allow several.")
      ->type_name("NAME")
      ->allow_extra_args(false);
  DeclareSettingsFile(command, arguments);
  command.option_defaults()->group(earlier_group);
}

void DeclareHistorySettings(CLI::App& command, SettingsArguments& arguments) {
  DeclarePercentage(command, arguments, "--threshold", &GateSettings::threshold,
                    "Report only changes that are larger than this. The default is 5%.");
  DeclareMinImpact(command, arguments);
  DeclareIgnore(command, arguments, "Report no changes of the matching layers.");
  DeclareSettingsFile(command, arguments);
}

}  // namespace inferlap::cli
