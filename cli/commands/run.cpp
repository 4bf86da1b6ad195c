// inferlap run: runs a network on the bundled runtime and records its timeline.
#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <ostream>

#include "commands/options.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/units.hpp"
#include "inferlap/runtime/format.hpp"
#include "inferlap/runtime/network_file.hpp"
#include "inferlap/runtime/profile.hpp"
#include "io/console.hpp"
#include "io/files.hpp"
#include "io/output_checks.hpp"
#include "io/output_file.hpp"

namespace inferlap::cli {
namespace {

struct RunArguments {
  std::string network;
  std::string output;
  std::string layout;
  std::string type;
  runtime::ProfileOptions profile;
  bool list = false;
  bool print = false;
};

// CLI11 would let a negative number wrap around. Returns what is wrong, or nothing.
std::string CheckSeed(const std::string& text) {
  std::uint64_t seed = 0;
  const char* const end = text.data() + text.size();
  const std::from_chars_result read = std::from_chars(text.data(), end, seed);
  if (read.ec == std::errc() && read.ptr == end) return {};
  return fmt::format("{} is not a whole number from 0 to {}", text, UINT64_MAX);
}

std::string ReadNetworkFile(const std::string& path) {
  if (path != "-" && !std::filesystem::exists(path)) {
    throw Error(path +
                ": no such file or bundled network. `inferlap run --list` lists the bundled ones");
  }
  return ReadSmallFile(path, runtime::kMaxNetworkFileBytes);
}

runtime::Graph LoadNetwork(const RunArguments& arguments) {
  runtime::NetworkOptions options{.seed = arguments.profile.seed,
                                  .max_tensor_bytes = arguments.profile.max_tensor_bytes};
  if (!arguments.layout.empty()) options.layout = runtime::ParseLayout(arguments.layout);
  if (!arguments.type.empty()) options.type = runtime::ParseDataType(arguments.type);
  const std::string& name = arguments.network;
  const runtime::BundledNetwork* bundled = runtime::FindBundledNetwork(name);
  CheckOutputLeniently(arguments.output,
                       bundled != nullptr ? std::vector<std::string>{} : std::vector{name});
  return runtime::ParseNetwork(bundled != nullptr ? bundled->text() : ReadNetworkFile(name),
                               name == "-" ? "standard input" : name, options);
}

void RecordNetwork(const RunArguments& arguments) {
  const runtime::Graph graph = LoadNetwork(arguments);
  runtime::ProfileResult result;
  WriteOutput(arguments.output, [&](std::ostream& out) {
    StatusLine status;
    runtime::ProfileOptions options = arguments.profile;
    options.on_progress = [&](double fraction) { status.ShowBar(arguments.network, fraction); };
    writer::TimelineWriter timeline(writer::StreamSink(out),
                                    {.process_name = std::string(kOwnProcessName)});
    result = runtime::Profile(graph, options, timeline);
  });
  LogNote(fmt::format("recorded {} of {}", FormatCount(result.inferences, "inference"),
                      FormatCount(graph.layers.size(), "layer")));
  for (const runtime::OutputRange& output : result.outputs) {
    LogNote(fmt::format("the result \"{}\" is {}, from {:.4g} to {:.4g}", output.layer, output.info,
                        output.lowest, output.highest));
  }
}

void ListBundledNetworks(std::ostream& out) {
  for (const runtime::BundledNetwork& network : runtime::BundledNetworks()) {
    out << fmt::format("{:<16}{}\n", network.name, network.description);
  }
}

void PrintBundledNetwork(const RunArguments& arguments) {
  const runtime::BundledNetwork* network = runtime::FindBundledNetwork(arguments.network);
  if (network == nullptr) {
    throw Error(arguments.network + ": no such bundled network. `inferlap run --list` lists them");
  }
  const std::string output = arguments.output.empty() ? "-" : arguments.output;
  CheckOutputLeniently(output, {});
  WriteOutput(output, [&](std::ostream& out) { out << network->text(); });
}

Exit RunNetworkCommand(const RunArguments& arguments) {
  if (arguments.list) {
    WriteOutput("-", ListBundledNetworks);
  } else if (arguments.network.empty()) {
    throw Error("NETWORK is required. Give a network file, or a name from `inferlap run --list`");
  } else if (arguments.print) {
    PrintBundledNetwork(arguments);
  } else if (arguments.output.empty()) {
    throw Error("-o OUT is required, to name the file that gets the profile");
  } else {
    try {
      RecordNetwork(arguments);
    } catch (const LimitError& error) {
      throw LimitError(fmt::format("{} (see --max-memory)", error.what()));
    }
  }
  return Exit::kDone;
}

}  // namespace

Action DeclareRun(CLI::App& command) {
  const auto arguments = std::make_shared<RunArguments>();
  runtime::ProfileOptions& profile = arguments->profile;
  Explain(command,
          "Use it to try inferlap when you have no runtime at hand. It runs a network with random "
          "weights on unoptimised code, and writes a capture, which is Arm NN's binary kind of "
          "profile. It cannot run a model file.",
          {"inferlap run mobilenet -o mobilenet.bin --runs 20", "inferlap summary mobilenet.bin"});
  AddOption(command, "NETWORK", "FILE", arguments->network,
            "A JSON file that describes the network, or - for standard input.")
      ->check(Suggest(NamesIn(runtime::BundledNetworks())));
  AddOption(
      command, "-o,--output", "FILE", arguments->output,
      "Write the profile to this file, or to standard output with -. An older file is replaced.");
  AddOption(
      command, "--runs", "N", profile.runs,
      fmt::format("Make this many inferences on each thread. The default is {}.", profile.runs))
      ->check(WholeNumber(1, 1'000'000'000));
  AddOption(command, "--threads", "N", profile.threads,
            "Run this many threads, each with its own copy of the network. The default is 1.")
      ->check(WholeNumber(1, 256));
  const auto lower_case = [](const std::string& text) { return CLI::detail::to_lower(text); };
  AddOption(command, "--layout", "NAME", arguments->layout,
            "Use this layout for the tensors instead of the network's own.")
      ->transform(lower_case)
      ->check(OneOf({"nhwc", "nchw"}));
  AddOption(command, "--type", "NAME", arguments->type,
            "Use this data type for the tensors instead of the network's own.")
      ->transform(lower_case)
      ->check(OneOf({"float32", "uint8", "int16"}));
  AddOption(command, "--seed", "N", profile.seed,
            "Make the random weights and inputs from this seed. The default is 1.")
      ->check(CheckSeed);
  AddSizeOption(command, "--max-memory", profile.max_tensor_bytes,
                "Refuse a network whose tensors need more memory than this. The default is 1GiB.");
  command.add_flag("--list", arguments->list, "List the networks that come with inferlap.");
  command.add_flag("--print", arguments->print,
                   "Print the JSON of such a network, as a start for your own.");
  return [arguments] { return RunNetworkCommand(*arguments); };
}

}  // namespace inferlap::cli
