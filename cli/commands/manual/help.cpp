// --help: CLI11's layout, with each option's sentences wrapped to fit the terminal.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "commands/manual/writers.hpp"
#include "io/console.hpp"

namespace inferlap::cli {
namespace {

constexpr std::size_t kHelpIndent = 28;
constexpr std::size_t kNarrowestHelp = 60;
constexpr std::size_t kWidestHelp = 100;

std::string HelpRow(const std::string& name, const std::string& help) {
  const Terminal terminal{.columns =
                              std::clamp(TerminalFor("-").columns, kNarrowestHelp, kWidestHelp)};
  const std::string lead = fmt::format("  {:{}}  ", name, kHelpIndent - 4);
  if (lead.size() == kHelpIndent) return Wrap(lead, help, terminal);
  return fmt::format("  {}\n{}", name, Wrap(std::string(kHelpIndent, ' '), help, terminal));
}

class HelpFormatter final : public CLI::Formatter {
 public:
  HelpFormatter() {
    label("SUBCOMMAND", "COMMAND");
    label("Positionals", "Arguments");
  }

  std::string make_option(const CLI::Option* option, bool is_positional) const override {
    const OptionEntry entry = EntryOf(*option);
    const std::string_view space = is_positional || entry.value.empty() ? "" : " ";
    return HelpRow(fmt::format("{}{}{}", fmt::join(entry.flags, ", "), space, entry.value),
                   entry.help);
  }

  std::string make_subcommand(const CLI::App* command) const override {
    return fmt::format("  {:10}{}.\n", command->get_name(),
                       FirstSentence(command->get_description()));
  }
};

// Newer releases of CLI11 fill the texts as paragraphs, which would undo their tables and examples.
template <typename Formatter>
void KeepLayoutOfTexts(Formatter& formatter) {
  if constexpr (requires { formatter.enable_footer_formatting(false); }) {
    formatter.enable_description_formatting(false);
    formatter.enable_footer_formatting(false);
  }
}

}  // namespace

std::shared_ptr<CLI::Formatter> MakeHelpFormatter() {
  const auto formatter = std::make_shared<HelpFormatter>();
  KeepLayoutOfTexts(*formatter);
  return formatter;
}

}  // namespace inferlap::cli
