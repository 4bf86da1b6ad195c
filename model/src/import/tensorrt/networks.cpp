// Turns each run of trtexec into a network: of layers' averages, of whole inferences, or of both.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "import/tensorrt/tensorrt.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::tensorrt {

using namespace tables;

namespace {

constexpr std::string_view kComputeTime = "the GPU's compute time, without copies to and from it";

Average AverageOfRow(const Row& row, std::optional<std::uint64_t> iterations) {
  const double mean = row.mean.value_or(0);
  if (iterations.value_or(0) == 0)
    return {.per_inference = mean, .mean = mean, .median = row.median};
  const auto runs = static_cast<double>(*iterations);
  Average average{row.total / runs, iterations, row.total / runs, {}, row.median};
  if (!row.mean) return average;
  const double rounding = 1.01 * (row.total_rounding / runs + row.mean_rounding);
  // trtexec adds in single precision.
  if (std::abs(average.per_inference - mean) <= rounding + 1e-3 * mean) {
    if (row.mean_rounding < row.total_rounding / runs / 2)
      average.mean = average.per_inference = mean;
  } else if (mean > 0) {
    // From 8.4 on the mean is over the layer's own reports, which may be fewer or more.
    average.mean = mean;
    average.count = std::llround(std::min(row.total / mean, 1e15));
  }
  return average;
}

std::string_view BackendOfRow(const Row& row, const Benchmark& benchmark, bool uses_dla) {
  if (IsOfDla(row.name) || (IsRegion(row.name) && uses_dla)) return kDla;
  // Only the log tells whether such a region went to a DLA.
  return IsRegion(row.name) && !benchmark.from_log ? "" : kGpu;
}

void AddRows(const Benchmark& benchmark, NetworkId network, TableBuilder& builder) {
  const auto waits_for_dla = [](const Row& row) { return row.name.ends_with(" from nvm"); };
  const bool has_nvm = std::any_of(benchmark.rows.begin(), benchmark.rows.end(), waits_for_dla);
  for (const Row& row : benchmark.rows) {
    builder.AddLayer(
        network,
        {.name = row.name,
         .backend = std::string(BackendOfRow(row, benchmark, has_nvm || benchmark.uses_dla)),
         .op = IsReformat(row.name) ? "Reformat" : "",
         .name_is_generated = row.name.starts_with("__my") || row.name.starts_with("(Unnamed"),
         .average = AverageOfRow(row, benchmark.iterations)});
  }
  builder.SumLayers(network, {.count = benchmark.iterations,
                              .median = benchmark.total ? benchmark.total->median : std::nullopt});
  if (has_nvm) {
    builder.NoteLimitation(
        "the DLA's time is in the rows that end in \"from nvm\", because those rows wait for the "
        "DLA");
  }
  if (benchmark.has_auxiliary_streams) {
    builder.NoteLimitation(
        "layers on auxiliary streams run side by side, so their sum is too long");
  }
}

void AddTimings(const std::vector<Timing>& timings, NetworkId id, TableBuilder& builder) {
  constexpr double kDefaultWarmUp = 200e6;
  const ThreadId thread = builder.ThreadOf({});
  double compute = 0;
  double latency = 0;
  std::size_t early = 0;
  for (const Timing& timing : timings) {
    builder.AddInference(id, {std::llround(timing.start), std::llround(timing.compute)}, thread);
    compute += timing.compute;
    latency += timing.latency.value_or(timing.compute);
    early += timing.start < kDefaultWarmUp ? 1 : 0;
  }
  const auto count = static_cast<double>(timings.size());
  Network& network = builder.Unfinished().networks[id];
  // It gives the length of the mean inference, if layers are joined to these.
  network.average = Average{compute / count, timings.size(), compute / count};
  network.warmed_up = early == 0;
  network.properties.push_back(
      builder.MakeProperty("mean latency with copies", FormatDuration(latency / count)));
  if (early > 0 && early < timings.size()) {
    builder.NoteLimitation(
        fmt::format("up to release 8.4, --exportTimes includes the warm-up, which is 200 ms by "
                    "default (--warmup {} leaves it out)",
                    early));
  }
}

}  // namespace

void Fill(const Profile& profile, const LoadOptions& /*options*/, TableBuilder& builder) {
  Model& model = builder.Unfinished();
  for (const Benchmark& benchmark : profile.benchmarks) {
    const std::size_t records =
        benchmark.rows.size() + benchmark.timings.size() + benchmark.descriptions.size();
    if (records == 0 && !benchmark.facts.latency.HasTime()) continue;
    model.census.records += records;
    const NetworkId network = builder.AddBenchmark(benchmark.facts);
    model.networks[network].warmed_up = true;
    if (!benchmark.timings.empty() || benchmark.facts.latency.HasTime()) {
      model.networks[network].inferences_are = kComputeTime;
    }
    if (!benchmark.timings.empty()) AddTimings(benchmark.timings, network, builder);
    AddRows(benchmark, network, builder);
    if (benchmark.descriptions.empty()) continue;
    for (const Description& layer : benchmark.descriptions) {
      builder.AddLayer(network, {.name = layer.name, .op = layer.type});
    }
    model.why_not_alone = fmt::format(
        "is from trtexec --exportLayerInfo: it describes {}, but holds no times. Give the file "
        "that --exportProfile wrote as the input, and add this one with --model.",
        FormatCount(benchmark.descriptions.size(), "layer"));
  }
  if (model.census.records > 0) return;
  model.why_not_alone =
      "is a log of trtexec with no table of layers. Run it with --dumpProfile, or give the file "
      "that --exportProfile wrote as the input and add this log with --report.";
}

}  // namespace inferlap::tensorrt
