// inferlap record: takes captures from running applications.
#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <memory>
#include <ostream>

#include "commands/command.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/exporters/summary_formats.hpp"
#include "inferlap/model/summary.hpp"
#include "inferlap/model/units.hpp"
#include "io/console.hpp"
#include "io/loading.hpp"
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
  const auto parse = [=, &time](const std::string& text) {
    const std::optional<double> nanoseconds = ParseDuration(text, bare_unit);
    if (!nanoseconds) {
      throw CLI::ValidationError(name, "\"" + text + "\" is no time such as 250ms, 1.5s or 2min");
    }
    time = std::chrono::microseconds(std::llround(*nanoseconds / 1e3));
  };
  command.add_option_function<std::string>(name, parse, help)->type_name("TIME");
}

void DeclareCounters(CLI::App& command, CollectorOptions& options) {
  const auto choose = [&options](const std::vector<std::string>& words) {
    if (words == std::vector<std::string>{"all"}) return;
    options.counters = words == std::vector<std::string>{"none"} ? decltype(words){} : words;
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--counters", choose, "all (default), none, or names and uids with commas between")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
  DeclareTime(command, "--period", options.period, "ms",
              "Between counter samples; a bare number is in milliseconds (default 10)");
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
    const SummaryStyle style{.terminal = StandardOutputTerminal()};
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
        "the output was too slow and the buffer filled, so packets may be lost; record to a faster "
        "disk, or raise --buffer");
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
      "{} connected, so nothing was recorded. Arm NN connects when its runtime is created, and "
      "only with --enable-external-profiling (ExecuteNetwork; the delegate's option has the same "
      "name) or m_ProfilingOptions.m_EnableProfiling (code), and without "
      "--file-only-external-profiling (m_FileOnly)",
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
                                            ? "; what was written before that can be read"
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
          "if it spoke of BufferExhaustion, Arm NN's own sending thread fell behind; pause between "
          "inferences, or leave a core free");
    }
    exit = static_cast<Exit>(outcome.command->status);
  }
  return exit;
}

}  // namespace

Action DeclareRecord(CLI::App& command) {
  const auto arguments = std::make_shared<RecordArguments>();
  RecordingPlan& plan = arguments->plan;
  // As an ordinary list, CLI11 would split a word such as "[1,2]".
  command
      .add_option("COMMAND", plan.command,
                  "After --: the application to start. Without one, wait for applications")
      ->expected(CLI::detail::expected_max_vector_size, CLI::detail::expected_max_vector_size)
      ->allow_extra_args(false)
      ->take_all();
  command.add_option("-o,--output", arguments->output, "The capture to write; .gz compresses")
      ->required()
      ->type_name("OUT");
  command.add_flag("-f,--force", arguments->force, "Overwrite OUT if it exists");
  DeclareTime(command, "--duration", plan.duration, "s",
              "Finish after this long, and end the command; a bare number is in seconds");
  DeclareTime(command, "--delay", plan.collector.delay, "s",
              "Keep each application's timeline off for this long after it connects");
  DeclareCounters(command, plan.collector);
  command.add_flag("--any-user", plan.collector.any_user, "Accept other users' processes too");
  command
      .add_option("--buffer", plan.collector.buffer_bytes,
                  "The most that may wait for the disk (default 256MiB)")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->check(CLI::Range(std::size_t{1}, SIZE_MAX).description(""))
      ->type_name("SIZE");
  command
      .add_option("--socket", plan.collector.socket,
                  fmt::format("The abstract socket to listen on (default {})", kArmnnSocket))
      ->type_name("NAME");
  command.add_flag("--no-summary", arguments->no_summary, "Print no summary at the end");
  DeclareStrict(command, arguments->strict);
  command.footer(
      "Example:\n"
      "  inferlap record -o run.bin -- ./my_app model.tflite\n"
      "  inferlap record -o run.bin --delay 2s --duration 30s");
  return [arguments] { return RunRecord(*arguments); };
}

}  // namespace inferlap::cli
