#include "io/loading.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "inferlap/decoder/error.hpp"
#include "inferlap/decoder/graph/graph.hpp"
#include "inferlap/model/join.hpp"
#include "inferlap/model/pool.hpp"
#include "inferlap/model/units.hpp"
#include "io/console.hpp"

namespace inferlap::cli {
namespace {

Model JoinModelFile(Model model, const graph::Graph& graph) {
  model = JoinGraph(std::move(model), graph);
  for (const Network& network : model.networks) {
    const std::string place = model.networks.size() > 1 ? DisplayName(model, network) : model.name;
    if (!network.match) {
      LogNote(fmt::format("{} was not made from {}, and is left as it is", place, graph.name));
    } else if (network.match->unknown > 0 || network.match->by_order > 0) {
      const auto log = network.match->unknown > 0 ? LogWarning : LogNote;
      log(fmt::format("{} and {}: {}", place, graph.name,
                      fmt::join(Describe(*network.match), ", ")));
    }
  }
  return model;
}

}  // namespace

Paths ModelArguments::Files() const {
  return AllInputs({runs.profiles, runs.reports, {model_file}});
}

Paths AllInputs(std::initializer_list<Paths> lists) {
  Paths all;
  for (const Paths& list : lists) all.insert(all.end(), list.begin(), list.end());
  if (std::count(all.begin(), all.end(), "-") > 1) {
    throw Error("only one input can be standard input");
  }
  return all;
}

void RequireOneForEach(const Paths& files, const Paths& profiles, std::string_view option) {
  if (files.empty() || files.size() == profiles.size()) return;
  throw Error(fmt::format("{} names {} for {}. Give one for each, in the same order", option,
                          FormatCount(files.size(), "file"),
                          FormatCount(profiles.size(), "profile")));
}

Model LoadFile(const std::string& path, const Reading& reading) {
  Input input = Input::Open(path, reading.limits, Input::Accept::kAnything);
  StatusLine status;
  input.OnProgress([&](std::uint64_t read, std::optional<std::uint64_t> total) {
    if (total && *total > 0) {
      status.ShowBar("reading " + input.Name(),
                     static_cast<double>(read) / static_cast<double>(*total));
    } else {
      status.Show(fmt::format("reading {}: {}", input.Name(), FormatBytes(read)));
    }
  });
  Model model = Load(input, reading.options);
  const auto was_told = [](const Network& network) { return !network.inferences_are.empty(); };
  if (!reading.options.inference.empty() &&
      std::none_of(model.networks.begin(), model.networks.end(), was_told)) {
    LogWarning(fmt::format(
        "{} marks its own inferences, so --inference is not used. To keep only some of them, give "
        "--inferences A:B.",
        model.name));
  }
  return model;
}

Model LoadRun(const RunFiles& runs, std::size_t position, const Reading& reading) {
  Model model = LoadFile(runs.profiles[position], reading);
  if (!runs.reports.empty()) {
    model = JoinReport(std::move(model), LoadFile(runs.reports[position], {reading.limits}));
  }
  AcceptProfile(model);
  return model;
}

Model LoadModel(const ModelArguments& arguments) {
  RequireOneForEach(arguments.runs.reports, arguments.runs.profiles, "--report");
  // The model file comes first, so that a wrong one is reported before a long profile is read.
  std::optional<graph::Graph> graph;
  if (!arguments.model_file.empty())
    graph = graph::ReadGraph(arguments.model_file, arguments.reading.limits);
  Model model;
  for (std::size_t i = 0; i < arguments.runs.profiles.size(); ++i) {
    Model run = Select(LoadRun(arguments.runs, i, arguments.reading), arguments.selection);
    model = i == 0 ? std::move(run) : Pool(std::move(model), run);
  }
  if (!graph) return model;
  return JoinModelFile(std::move(model), *graph);
}

void AcceptProfile(const Model& model) {
  if (!model.why_not_alone.empty()) throw Error(model.name + ' ' + model.why_not_alone);
  WarnOfDiagnostics(model);
}

void WarnOfDiagnostics(const Model& model) {
  for (const Diagnostic& diagnostic : model.diagnostics) {
    const ProblemInfo& info = InfoOf(diagnostic.problem);
    const auto log = info.severity == Severity::kInfo ? LogNote : LogWarning;
    log(fmt::format("{}: {} [{}]", model.name, Printable(Describe(diagnostic)), info.code));
  }
}

}  // namespace inferlap::cli
