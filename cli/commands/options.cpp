#include "commands/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "inferlap/decoder/error.hpp"

namespace inferlap::cli {
namespace {

void TakeOrRefuse(const std::string& name, const TakeValue& take, const std::string& text) {
  try {
    take(text);
  } catch (const Error& error) {
    throw CLI::ValidationError(name, error.what());
  }
}

}  // namespace

CLI::Validator Suggest(const std::vector<std::string>& names) {
  return CLI::Validator(fmt::format("{{{}}}", fmt::join(names, ",")));
}

CLI::Validator OneOf(const std::vector<std::string>& names) {
  return Suggest(names).operation([names](const std::string& text) {
    if (std::find(names.begin(), names.end(), text) != names.end()) return std::string();
    return fmt::format("\"{}\" is not one of the choices, which are {}", text,
                       fmt::join(names, ", "));
  });
}

CLI::Validator WholeNumber(std::int64_t least, std::int64_t most) {
  return CLI::Validator().operation([least, most](const std::string& text) {
    // An unset shell variable gives an empty value, which asks for the default.
    if ((text.empty() && least == 0) || CLI::Range(least, most)(text).empty()) return std::string();
    return fmt::format("\"{}\" is not a whole number from {} to {}", text, least, most);
  });
}

CLI::Option* AddRepeatedOption(CLI::App& command, const std::string& name, const std::string& type,
                               std::vector<std::string>& values, const std::string& help) {
  return AddOption(command, name, type, values, help)->allow_extra_args(false);
}

CLI::Option* AddParsedOption(CLI::App& command, const std::string& name, const std::string& type,
                             const TakeValue& take, const std::string& help) {
  const auto take_one = [name, take](const std::string& text) { TakeOrRefuse(name, take, text); };
  return command.add_option_function<std::string>(name, take_one, help)
      ->type_name(type)
      ->take_last();
}

CLI::Option* AddRepeatedParsedOption(CLI::App& command, const std::string& name,
                                     const std::string& type, const TakeValue& take,
                                     const std::string& help) {
  const auto take_each = [name, take](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) TakeOrRefuse(name, take, text);
  };
  return command.add_option_function<std::vector<std::string>>(name, take_each, help)
      ->type_name(type)
      ->allow_extra_args(false);
}

}  // namespace inferlap::cli
