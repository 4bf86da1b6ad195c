// The kinds of option that commands are built from. The help, the man page and the completions read
// what is declared here, and offer file names for a value whose type is named FILE or DIR.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "commands/command.hpp"

namespace inferlap::cli {

// Accepts any value, and has the help and the completions suggest these.
CLI::Validator Suggest(const std::vector<std::string>& names);
// Accepts only these.
CLI::Validator OneOf(const std::vector<std::string>& names);
CLI::Validator WholeNumber(std::int64_t least,
                           std::int64_t most = std::numeric_limits<std::uint32_t>::max());

// The names in a table of formats or the like.
template <typename Rows>
std::vector<std::string> NamesIn(const Rows& rows) {
  std::vector<std::string> names;
  names.reserve(rows.size());
  for (const auto& row : rows) names.emplace_back(row.name);
  return names;
}

// `type` is what the help calls the value.
template <typename Value>
CLI::Option* AddOption(CLI::App& command, const std::string& name, const std::string& type,
                       Value& value, const std::string& help) {
  return command.add_option(name, value, help)->type_name(type);
}

// Each use takes one value, so that positional arguments may follow it.
CLI::Option* AddRepeatedOption(CLI::App& command, const std::string& name, const std::string& type,
                               std::vector<std::string>& values, const std::string& help);

// Gets an option's value. An Error from it is a usage error that names the option.
using TakeValue = std::function<void(const std::string&)>;

CLI::Option* AddParsedOption(CLI::App& command, const std::string& name, const std::string& type,
                             const TakeValue& take, const std::string& help);
CLI::Option* AddRepeatedParsedOption(CLI::App& command, const std::string& name,
                                     const std::string& type, const TakeValue& take,
                                     const std::string& help);

// Takes a number of bytes, such as "500MB" or "16GiB".
template <typename Size>
CLI::Option* AddSizeOption(CLI::App& command, const std::string& name, Size& bytes,
                           const std::string& help) {
  return AddOption(command, name, "SIZE", bytes, help)
      ->transform(CLI::AsSizeValue(true).description(""));
}

}  // namespace inferlap::cli
