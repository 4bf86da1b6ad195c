#include "commands/output_arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/options.hpp"
#include "inferlap/exporters/export.hpp"
#include "inferlap/exporters/summary_formats.hpp"
#include "io/console.hpp"

namespace inferlap::cli {

void DeclareOutput(CLI::App& command, OutputArguments& output,
                   const std::vector<std::string>& formats) {
  AddOption(command, "--format", "NAME", output.format,
            "Write the result in this format. By default the extension of -o decides, and without "
            "-o it is a table.")
      ->check(OneOf(formats));
  AddOption(command, "-o,--output", "FILE", output.path,
            "Write the result to this file instead of standard output.");
  DeclareForce(command, output.force);
}

void DeclareForce(CLI::App& command, bool& force) {
  command.add_flag("--force", force, "Let the output replace a runtime's profile.");
}

void DeclareFormat(CLI::App& command, std::string& format,
                   const std::vector<std::string>& formats) {
  format = formats.front();
  AddOption(command, "--format", "NAME", format,
            fmt::format("Write the result in this format. The default is {}.", format))
      ->check(OneOf(formats));
}

void DeclareTop(CLI::App& command, std::optional<std::size_t>& top, const std::string& help) {
  AddOption(command, "--top", "N", top, help)->check(WholeNumber(0));
}

void Grouping::Check() const {
  if (depth && by != GroupBy::kModule) throw Error("--depth needs --by module");
}

void DeclareGrouping(CLI::App& command, Grouping& grouping, const std::vector<GroupBy>& choices) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const GroupBy by : choices) names.emplace_back(NameOf(by));
  const auto choose = [&grouping, choices](const std::string& name) {
    for (const GroupBy by : choices) {
      if (NameOf(by) == name) grouping.by = by;
    }
  };
  AddParsedOption(command, "--by", "NAME", choose,
                  "Choose what each row stands for. The default is layer.")
      ->check(OneOf(names));
  AddOption(command, "--depth", "N", grouping.depth,
            "With --by module, show this many levels of modules. By default it goes deeper while "
            "one module has over half of the time.")
      ->check(WholeNumber(1, kDeepestModule));
}

void WarnIfTableIsMisnamed(const OutputArguments& output, std::string_view chosen_format) {
  if (!output.format.empty() || chosen_format != "table") return;
  const ExportFormat* promised = ExportFormatForPath(output.path);
  // That format's extension is .txt, which suits a table too.
  if (promised == nullptr || promised->name == "armnn-text") return;
  LogWarning(fmt::format(
      "{} will hold a table in plain text, whatever its name says. {}", output.path,
      promised->name == "html"
          ? "To write a page, use `inferlap view`."
          : fmt::format("To write the format {}, use `inferlap export`.", promised->name)));
}

Error UnknownExtension(const std::string& path, const std::vector<std::string>& formats) {
  return Error(
      fmt::format("the name \"{}\" does not tell which format to write. Add --format with "
                  "one of these: {}",
                  path, fmt::join(formats, ", ")));
}

}  // namespace inferlap::cli
