// inferlap check: is this profile whole?
#include <memory>

#include "commands/input_arguments.hpp"
#include "commands/output_arguments.hpp"
#include "inferlap/exporters/inspect.hpp"
#include "io/console.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

struct CheckArguments {
  std::string input;
  std::string format;
  Reading reading;
};

Exit RunCheck(const CheckArguments& arguments) {
  const Model model = LoadFile(arguments.input, arguments.reading);
  WriteOutput("-", [&](std::ostream& out) {
    if (arguments.format == "json") return WriteCheckJson(model, out);
    WriteCheckText(model, TerminalFor("-"), out);
  });
  return model.IsWhole() ? Exit::kDone : Exit::kFound;
}

}  // namespace

Action DeclareCheck(CLI::App& command) {
  const auto arguments = std::make_shared<CheckArguments>();
  Explain(command,
          "It counts what the profile holds, and lists each problem. It exits with 0 if the "
          "profile is whole, and with 1 if it is damaged or has lost data.",
          {"inferlap check profile.json"});
  DeclareInput(command, arguments->input);
  DeclareFormat(command, arguments->format, {"text", "json"});
  DeclareReading(command, arguments->reading);
  return [arguments] { return RunCheck(*arguments); };
}

}  // namespace inferlap::cli
