// inferlap run: runs a network on the bundled runtime and records its timeline.
#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <ostream>

#include "commands/command.hpp"
#include "inferlap/decoder/error.hpp"
#include "inferlap/model/units.hpp"
#include "inferlap/runtime/format.hpp"
#include "inferlap/runtime/network_file.hpp"
#include "inferlap/runtime/profile.hpp"
#include "io/console.hpp"
#include "io/files.hpp"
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
    throw Error(path + ": no such file or bundled network (see inferlap run --list)");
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
  CheckOutput(arguments.output,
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
    writer::TimelineWriter timeline(writer::StreamSink(out), {.process_name = "inferlap"});
    result = runtime::Profile(graph, options, timeline);
  });
  LogNote(fmt::format("recorded {} of {}", FormatCount(result.inferences, "inference"),
                      FormatCount(graph.layers.size(), "layer")));
  for (const runtime::OutputRange& output : result.outputs) {
    LogNote(fmt::format("\"{}\" is {}, from {:.4g} to {:.4g}", output.layer, output.info,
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
    throw Error(arguments.network + ": no such bundled network (see inferlap run --list)");
  }
  WriteOutput(arguments.output.empty() ? "-" : arguments.output,
              [&](std::ostream& out) { out << network->text(); });
}

Exit RunNetworkCommand(const RunArguments& arguments) {
  if (arguments.list) {
    WriteOutput("-", ListBundledNetworks);
  } else if (arguments.network.empty()) {
    throw Error("NETWORK is required: a network file, or a name from inferlap run --list");
  } else if (arguments.print) {
    PrintBundledNetwork(arguments);
  } else if (arguments.output.empty()) {
    throw Error("-o OUT is required: where to write the capture");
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
  command.add_option("NETWORK", arguments->network,
                     "A bundled network's name, a JSON network file, or -");
  command.add_option("-o,--output", arguments->output, "The capture to write, or -")
      ->type_name("OUT");
  command.add_option("--runs", profile.runs, "Inferences on each thread")
      ->check(CLI::Range(1, 1'000'000'000).description(""))
      ->type_name("N")
      ->capture_default_str();
  command
      .add_option("--threads", profile.threads, "Threads, each with its own copy of the network")
      ->check(CLI::Range(1, 256).description(""))
      ->type_name("N")
      ->capture_default_str();
  command.add_option("--layout", arguments->layout, "Run in this layout, not the network's")
      ->check(CLI::IsMember({"nhwc", "nchw"}, CLI::ignore_case));
  command.add_option("--type", arguments->type, "Run with this data type, not the network's")
      ->check(CLI::IsMember({"float32", "uint8", "int16"}, CLI::ignore_case));
  command.add_option("--seed", profile.seed, "Of the weights and the inputs")
      ->check(CheckSeed)
      ->type_name("N")
      ->capture_default_str();
  command.add_option("--max-memory", profile.max_tensor_bytes, "For all tensors (default 1GiB)")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->type_name("SIZE");
  command.add_flag("--list", arguments->list, "List the bundled networks");
  command.add_flag("--print", arguments->print, "Print a bundled network's file, to start from");
  command.footer(
      "Example:\n"
      "  inferlap run mobilenet -o mobilenet.bin --runs 20\n"
      "  inferlap summary mobilenet.bin");
  return [arguments] { return RunNetworkCommand(*arguments); };
}

}  // namespace inferlap::cli
