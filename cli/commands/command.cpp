#include "commands/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "inferlap/exporters/terminal.hpp"

namespace inferlap::cli {

void Explain(CLI::App& command, std::string_view paragraph,
             std::initializer_list<std::string_view> examples) {
  command.description(command.get_description() + "\n\n" + Wrap("", paragraph, {.columns = 80}));
  command.footer(
      fmt::format("Example{}:\n  {}", examples.size() > 1 ? "s" : "", fmt::join(examples, "\n  ")));
}

}  // namespace inferlap::cli
