// inferlap dump: every record of a profile, with its offset.
#include <exception>
#include <memory>

#include "commands/input_arguments.hpp"
#include "commands/output_arguments.hpp"
#include "inferlap/exporters/inspect.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

struct DumpArguments {
  std::string input;
  std::string format;
  bool strict = false;
  Reading reading;
};

Exit RunDump(const DumpArguments& arguments) {
  CheckWritable("-", {arguments.input});
  Input input = Input::Open(arguments.input, arguments.reading.limits, Input::Accept::kAnything);
  const DumpFormat format = arguments.format == "text" ? DumpFormat::kText : DumpFormat::kJsonLines;
  Model model;
  // The records of an input that is refused in the end are just what someone needs to see.
  std::exception_ptr refusal;
  const bool was_read = WriteUntilReaderLeaves("-", [&](std::ostream& out) {
    try {
      model = Dump(input, format, out, arguments.reading.options);
    } catch (const Error&) {
      refusal = std::current_exception();
    }
  });
  if (!was_read) return Exit::kDone;
  if (refusal) std::rethrow_exception(refusal);
  WarnOfDiagnostics(model);
  return ExitFor(model, arguments.strict);
}

}  // namespace

Action DeclareDump(CLI::App& command) {
  const auto arguments = std::make_shared<DumpArguments>();
  Explain(command,
          "Each event, row or packet gets one line, which begins with its offset in bytes. Use it "
          "to see what a runtime really wrote, or where a profile is damaged.",
          {"inferlap dump profile.json | less"});
  DeclareInput(command, arguments->input);
  DeclareFormat(command, arguments->format, {"text", "jsonl"});
  DeclareStrict(command, arguments->strict);
  DeclareReading(command, arguments->reading);
  return [arguments] { return RunDump(*arguments); };
}

}  // namespace inferlap::cli
