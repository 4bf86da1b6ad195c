// inferlap record: takes captures from running applications.
#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <memory>
#include <ostream>

#include "commands/input_arguments.hpp"
#include "commands/options.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/exporters/summary_formats.hpp"
#include "inferlap/model/summary.hpp"
#include "inferlap/model/units.hpp"
#include "io/console.hpp"
#include "io/output_file.hpp"
#include "process/recording/recorder.hpp"

namespace inferlap::cli {
namespace {

struct RecordArguments {
  RecordingPlan plan;
  std::string output;
  bool force = false;
  bool no_summary = false;
  bool strict = false;
};

// An option that takes a time such as "250ms". A bare number is in `bare_unit`.
template <typename Time>
void DeclareTime(CLI::App& command, const std::string& name, Time& time,
                 const std::string& bare_unit, const std::string& help) {
  const auto parse = [bare_unit, &time](const std::string& text) {
    const std::optional<double> nanoseconds = ParseDuration(text, bare_unit);
    if (!nanoseconds) throw Error("\"" + text + "\" is not a time such as 250ms, 1.5s or 2min");
    time = std::chrono::microseconds(std::llround(*nanoseconds / 1e3));
  };
  AddParsedOption(command, name, "TIME", parse, help);
}

void DeclareCounters(CLI::App& command, CollectorOptions& options) {
  const auto choose = [&options](const std::vector<std::string>& words) {
    if (words == std::vector<std::string>{"all"}) return;
    options.counters = words == std::vector<std::string>{"none"} ? decltype(words){} : words;
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--counters", choose,
          "Sample these of Arm NN's counters, such as its count of inferences. Give their names or "
          "numbers with commas between, or none. The default is all.")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
  DeclareTime(command, "--period", options.period, "ms",
              "Wait this long between samples of the counters. A bare number is in milliseconds, "
              "and the default is 10.");
}

void CheckPeriod(std::chrono::microseconds period) {
  if (period > std::chrono::hours(1)) throw Error("--period may be at most 1h");
  if (period < kShortestCounterPeriod) {
    LogWarning("Arm NN samples counters at most every 10 ms, whatever --period asks");
  }
}

// Returns whether the capture is whole.
bool ShowRecording(const std::string& path, bool with_summary) {
  const Model model = LoadFile(path);
  if (with_summary) {
    const SummaryStyle style{.terminal = TerminalFor("-")};
    WriteOutput("-", [&](std::ostream& out) {
      FindSummaryFormat("table")->write(model, Summarize(model), style, out);
    });
  }
  WarnOfDiagnostics(model);
  return model.IsWhole();
}

// Returns whether nothing is known to be lost.
bool ReportRecording(const RecordArguments& arguments, const CollectorStatus& status,
                     const CaptureFiles& files) {
  bool whole = status.stalls == 0;
  if (!whole) {
    LogWarning(
        "the output was too slow and the buffer filled up, so data may have been lost. Record to a "
        "faster disk, or raise --buffer");
  }
  LogNote(fmt::format("recorded {} from {}", FormatBytes(status.written_bytes),
                      FormatCount(files.Paths().size(), "application")));
  if (files.IsStream() || (arguments.no_summary && !arguments.strict)) return whole;
  for (const std::string& path : files.Paths()) {
    try {
      whole = ShowRecording(path, !arguments.no_summary) && whole;
    } catch (const Error& error) {
      LogWarning(fmt::format("the recording has no summary: {}", error.what()));
      whole = false;
    }
  }
  return whole;
}

std::string NeverConnected(const std::vector<std::string>& command) {
  return fmt::format(
      "{} connected, so nothing was recorded. Arm NN connects only as its runtime is created, and "
      "only if profiling is turned on.\n"
      "For ExecuteNetwork, give --enable-external-profiling, but not "
      "--file-only-external-profiling. The TfLite delegate has options of the same names.\n"
      "In C++, set m_ProfilingOptions.m_EnableProfiling, but not m_FileOnly.",
      command.empty() ? "no application" : command.front() + " never");
}

Exit RunRecord(RecordArguments& arguments) {
  CheckPeriod(arguments.plan.collector.period);
  CaptureFiles files(arguments.output, arguments.force);
  if (arguments.output == "-") arguments.plan.child.output = STDERR_FILENO;
  const RecordingOutcome outcome = Record(arguments.plan, files);

  Exit exit = Exit::kDone;
  if (outcome.status.failure) {
    LogError(*outcome.status.failure + (outcome.status.written_bytes > 0 && !files.IsStream()
                                            ? ". The partial capture is still readable"
                                            : ""));
    exit = Exit::kFailed;
  } else if (!files.Paths().empty()) {
    if (!ReportRecording(arguments, outcome.status, files) && arguments.strict) exit = Exit::kFound;
  } else if (outcome.interrupted) {
    LogWarning(NeverConnected(arguments.plan.command));
  } else {
    LogError(NeverConnected(arguments.plan.command));
    exit = Exit::kFailed;
  }
  if (outcome.command && !outcome.command->Succeeded()) {
    LogError(arguments.plan.command.front() + " " + outcome.command->Describe());
    if (outcome.command->signal == SIGABRT && !files.Paths().empty()) {
      LogNote(
          "if its error names BufferExhaustion, Arm NN could not send its data as fast as it made "
          "it. Pause between inferences, or leave a core free");
    }
    exit = static_cast<Exit>(outcome.command->status);
  }
  return exit;
}

}  // namespace

Action DeclareRecord(CLI::App& command) {
  const auto arguments = std::make_shared<RecordArguments>();
  RecordingPlan& plan = arguments->plan;
  Explain(command,
          "This command is only for Arm NN, since other runtimes write their profiles themselves. "
          "Arm NN sends the time of each layer over a socket, and this saves what it sends as a "
          "capture, which every other command reads. The application must turn on Arm NN's "
          "external profiling.",
          {"inferlap record -o profile.bin -- ./my_app model.tflite",
           "inferlap record -o profile.bin --delay 2s --duration 30s"});
  // As an ordinary list, CLI11 would split a word such as "[1,2]".
  AddOption(command, "COMMAND", "PROGRAM", plan.command,
            "The application to start, with its arguments. Put -- before it. Without it, inferlap "
            "waits for applications that you start yourself, until you press Ctrl-C.")
      ->expected(CLI::detail::expected_max_vector_size, CLI::detail::expected_max_vector_size)
      ->allow_extra_args(false)
      ->take_all();
  AddOption(command, "-o,--output", "FILE", arguments->output,
            "Write the capture to this file. A name that ends in .gz is compressed.")
      ->required();
  command.add_flag("-f,--force", arguments->force, "Replace the output if it exists.");
  DeclareTime(
      command, "--duration", plan.duration, "s",
      "Stop recording after this long, and end the application. A bare number is in seconds.");
  DeclareTime(command, "--delay", plan.collector.delay, "s",
              "Time no inferences for this long after an application connects. A bare number is in "
              "seconds.");
  DeclareCounters(command, plan.collector);
  command.add_flag("--any-user", plan.collector.any_user,
                   "Accept the applications of other users too.");
  AddSizeOption(
      command, "--buffer", plan.collector.buffer_bytes,
      "Hold at most this much in memory while the disk catches up. The default is 256MiB.")
      ->check(WholeNumber(1, INT64_MAX));
  AddOption(
      command, "--socket", "NAME", plan.collector.socket,
      fmt::format("Listen on this abstract Unix socket. The default is {}, which Arm NN uses.",
                  kArmnnSocket));
  command.add_flag("--no-summary", arguments->no_summary, "Print no summary at the end.");
  DeclareStrict(command, arguments->strict);
  return [arguments] { return RunRecord(*arguments); };
}

}  // namespace inferlap::cli
