// inferlap dump: every record of an input, with its offset.
#include <exception>
#include <memory>

#include "commands/command.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/exporters/inspect.hpp"
#include "io/loading.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {

Action DeclareDump(CLI::App& command) {
  struct Arguments {
    std::string input;
    std::string format = "text";
    bool strict = false;
    Limits limits;
    LoadOptions reading;
  };
  const auto arguments = std::make_shared<Arguments>();
  DeclareInput(command, arguments->input);
  command.add_option("--format", arguments->format, "How to write it (text)")
      ->check(CLI::IsMember({"text", "jsonl"}));
  DeclareStrict(command, arguments->strict);
  DeclareReading(command, arguments->reading);
  DeclareLimits(command, arguments->limits);
  command.footer("Example:\n  inferlap dump profile.json | less");

  return [arguments] {
    CheckOutput("-", {arguments->input});
    Input input = Input::Open(arguments->input, arguments->limits, Input::Accept::kAnything);
    const DumpFormat format =
        arguments->format == "text" ? DumpFormat::kText : DumpFormat::kJsonLines;
    Model model;
    // The records of an input that is refused in the end are just what someone needs to see.
    std::exception_ptr refusal;
    const bool was_read = WriteUntilReaderLeaves("-", [&](std::ostream& out) {
      try {
        model = Dump(input, format, out, arguments->reading);
      } catch (const Error&) {
        refusal = std::current_exception();
      }
    });
    if (!was_read) return Exit::kDone;
    if (refusal) std::rethrow_exception(refusal);
    WarnOfDiagnostics(model);
    return ExitFor(model, arguments->strict);
  };
}

}  // namespace inferlap::cli
