#include "commands/manual/reference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

namespace inferlap::cli {
namespace {

Offer OfferFor(std::string_view type) {
  if (type == "FILE") return Offer::kFiles;
  if (type == "DIR") return Offer::kFolders;
  return type == "PROGRAM" ? Offer::kPrograms : Offer::kNothing;
}

// "a, b or c".
std::string Alternatives(std::span<const std::string> names) {
  if (names.size() == 1) return names.front();
  return fmt::format("{} or {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
}

}  // namespace

OptionEntry EntryOf(const CLI::Option& option) {
  OptionEntry entry{.repeats = option.get_expected_max() > 1, .help = option.get_description()};
  for (const std::string& name : option.get_snames()) entry.flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) entry.flags.push_back("--" + name);
  if (option.get_items_expected_max() == 0) return entry;

  // CLI11 puts the description of a validator after the type, as in "NAME:{table,json}".
  std::string type = option.get_type_name();
  if (const std::size_t open = type.find(":{"); open != std::string::npos) {
    entry.choices = CLI::detail::split(type.substr(open + 2, type.size() - open - 3), ',');
    type.erase(open);
  }
  entry.offer = OfferFor(type);
  entry.value = entry.flags.empty() ? option.get_name() : type;
  if (!entry.choices.empty()) {
    entry.help +=
        fmt::format(" {} may {}be {}.", entry.value, entry.offer == Offer::kNothing ? "" : "also ",
                    Alternatives(entry.choices));
  }
  if (entry.flags.empty() ? entry.repeats : option.get_allow_extra_args()) entry.value += "...";
  if (option.get_required() && !entry.flags.empty()) entry.help += " This option is required.";
  return entry;
}

CommandEntry EntryOf(const CLI::App& command) {
  CommandEntry entry{.name = command.get_name(),
                     .words = command.get_name(),
                     .description = command.get_description(),
                     .footer = command.get_footer()};
  for (const CLI::App* above = command.get_parent(); above != nullptr;
       above = above->get_parent()) {
    entry.words.insert(0, above->get_name() + ' ');
  }
  for (const CLI::Option* option : command.get_options()) {
    (option->get_positional() ? entry.positionals : entry.options).push_back(EntryOf(*option));
  }
  for (const CLI::App* inner : command.get_subcommands({})) entry.inner.push_back(EntryOf(*inner));
  return entry;
}

std::vector<const CommandEntry*> Flatten(const CommandEntry& command) {
  std::vector<const CommandEntry*> all{&command};
  for (const CommandEntry& inner : command.inner) {
    const std::vector<const CommandEntry*> below = Flatten(inner);
    all.insert(all.end(), below.begin(), below.end());
  }
  return all;
}

std::string FirstSentence(std::string_view text) {
  text = text.substr(0, std::min(text.find(". "), text.find('\n')));
  if (text.ends_with('.')) text.remove_suffix(1);
  return std::string(text);
}

std::string Backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != std::string::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string ShellQuoted(const std::string& text) {
  return '\'' + CLI::detail::find_and_replace(text, "'", "'\\''") + '\'';
}

}  // namespace inferlap::cli
