// inferlap bench: runs two builds in turn, so that both meet the same machine, and gates on that.
#include <fmt/format.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <memory>

#include "commands/gating.hpp"
#include "commands/options.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/load.hpp"
#include "inferlap/model/units.hpp"
#include "io/console.hpp"
#include "io/loading.hpp"
#include "io/output_file.hpp"
#include "process/bench_runner.hpp"

namespace inferlap::cli {
namespace {

struct BenchSide {
  std::string name;
  std::string command;
  std::vector<RunSample> runs;
};

struct BenchArguments {
  std::array<BenchSide, 2> sides = {BenchSide{"base"}, BenchSide{"new"}};
  int rounds = 5;
  std::filesystem::path keep;
  GateArguments gate;
};

// Numbered so that a shell's `base-*` lists the runs in order.
std::string RunFileName(const BenchSide& side, int round, const std::filesystem::path& result) {
  return fmt::format("{}-{:03}{}", side.name, round, result.extension().string());
}

// Runs left by an earlier benchmark would be lost, or mixed with these by a later `base-*`.
void PrepareKeepFolder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw Error(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
  CheckWritable(folder / "base-001", {});
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().stem() == "base-001") {
      throw Error(fmt::format(
          "{} holds the runs of an earlier benchmark. Remove them, or give --keep another folder",
          folder.string()));
    }
  }
}

RunSample RunOnce(BenchRunner& runner, const BenchArguments& arguments, const BenchSide& side,
                  int round, const GateSettings& settings) {
  const std::string title = fmt::format("the {} command, in round {},", side.name, round);
  const std::filesystem::path result = runner.Run(side.command, title);
  const std::string name = arguments.keep / RunFileName(side, round, result);
  if (!arguments.keep.empty()) {
    WriteOutput(name,
                [&](std::ostream& out) { out << std::ifstream(result, std::ios::binary).rdbuf(); });
  }
  try {
    Input input = Input::Open(result, arguments.gate.reading.limits, Input::Accept::kAnything);
    Model model = Load(input, arguments.gate.reading.options);
    model.name = name;
    AcceptProfile(model);
    return SampleRun(model, settings.warmup);
  } catch (const Error& error) {
    throw Error(fmt::format("{} {}: {}", title,
                            HasPlaceholder(side.command)
                                ? "wrote something unreadable to {}"
                                : "has no {}, and printed no profile that can be read",
                            error.what()));
  }
}

std::string DescribeRun(const RunSample& run) {
  if (run.networks.empty() || run.networks.front().inference.count == 0) return "no inferences";
  return FormatDuration(run.networks.front().inference.median);
}

void RunRounds(BenchArguments& arguments, const GateSettings& settings) {
  BenchRunner runner;
  int started = 0;
  for (int round = 1; round <= arguments.rounds; ++round) {
    for (BenchSide& side : arguments.sides) {
      StatusLine status(std::chrono::milliseconds(0));
      status.ShowBar(fmt::format("round {} of {}: {}", round, arguments.rounds, side.name),
                     started++ / (2.0 * arguments.rounds));
      side.runs.push_back(RunOnce(runner, arguments, side, round, settings));
    }
    LogNote(fmt::format("round {} of {}: base {}, new {}", round, arguments.rounds,
                        DescribeRun(arguments.sides[0].runs.back()),
                        DescribeRun(arguments.sides[1].runs.back())));
  }
}

Exit RunBench(BenchArguments arguments) {
  if (!arguments.keep.empty()) PrepareKeepFolder(arguments.keep);
  const GateSettings settings = PrepareGate(arguments.gate, {});
  RunRounds(arguments, settings);
  return FinishGate(
      Compare(arguments.sides[0].runs, arguments.sides[1].runs, settings, RunOrder::kPaired),
      arguments.gate);
}

}  // namespace

Action DeclareBench(CLI::App& command) {
  const auto arguments = std::make_shared<BenchArguments>();
  Explain(command,
          fmt::format("Taking turns lets both builds meet the same load on the machine. Their "
                      "profiles are then compared as by `inferlap diff --paired`. {}",
                      kGateStatuses),
          {"inferlap bench --base 'old/app --profile {}' --new 'new/app --profile {}'"});
  AddOption(command, "--base", "CMD", arguments->sides[0].command,
            "Run the base build with this shell command. It must write its profile to the path "
            "that replaces {}, or print it if there is no {}.")
      ->required();
  AddOption(command, "--new", "CMD", arguments->sides[1].command,
            "Run the new build with this shell command, in the same way.")
      ->required();
  AddOption(command, "--rounds", "N", arguments->rounds,
            "Run each build this many times. The default is 5.")
      ->check(WholeNumber(1, 999));
  AddOption(command, "--keep", "DIR", arguments->keep, "Keep each run's profile in this folder.");
  DeclareGateArguments(command, arguments->gate);
  return [arguments] { return RunBench(*arguments); };
}

}  // namespace inferlap::cli
