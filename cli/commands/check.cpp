// inferlap check: is this input whole?
#include <memory>

#include "commands/command.hpp"
#include "inferlap/exporters/inspect.hpp"
#include "io/console.hpp"
#include "io/loading.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {

Action DeclareCheck(CLI::App& command) {
  struct Arguments {
    std::string input;
    std::string format = "text";
    Limits limits;
    LoadOptions reading;
  };
  const auto arguments = std::make_shared<Arguments>();
  DeclareInput(command, arguments->input);
  command.add_option("--format", arguments->format, "How to write it (text)")
      ->check(CLI::IsMember({"text", "json"}));
  DeclareReading(command, arguments->reading);
  DeclareLimits(command, arguments->limits);
  command.footer(
      "Exits with 1 if it finds damage or loss.\n\nExample:\n  inferlap check profile.json");

  return [arguments] {
    const Model model = LoadFile(arguments->input, arguments->limits, arguments->reading);
    WriteOutput("-", [&](std::ostream& out) {
      if (arguments->format == "json") return WriteCheckJson(model, out);
      WriteCheckText(model, StandardOutputTerminal(), out);
    });
    return model.IsWhole() ? Exit::kDone : Exit::kFound;
  };
}

}  // namespace inferlap::cli
