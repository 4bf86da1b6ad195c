#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "gate/numbers.hpp"
#include "gate/time_sample.hpp"
#include "history/store/rows.hpp"

namespace inferlap::history {
namespace {

// A later release may store names that this one does not know. Those give the enum's first value.
template <typename Enum, typename Names>
Enum EnumNamed(const Names& names, std::string_view name) {
  return static_cast<Enum>((std::find(names.begin(), names.end(), name) - names.begin()) %
                           names.size());
}

// Reads only the descriptions of the layers, and not their times.
NetworkSample ReadGraph(const Database& database, std::int64_t id) {
  NetworkSample graph;
  Statement row = database.Query(
      "SELECT position, name, name_is_generated, operator, backend, inputs, time_is_queueing, "
      "stable_name, backend_kind, role, is_inserted, shapes, data_types, kernels "
      "FROM layers WHERE graph_id = ? ORDER BY position",
      id);
  std::size_t highest_input = 0;
  while (row.Next()) {
    const auto inputs = nlohmann::json::parse(row.Text(5), nullptr, false);
    const auto is_position = [](const nlohmann::json& input) { return input.is_number_unsigned(); };
    if (std::cmp_not_equal(row.Integer(0), graph.layers.size()) || !inputs.is_array() ||
        !std::all_of(inputs.begin(), inputs.end(), is_position)) {
      database.ThrowDamaged("a graph's layers are not as they were stored");
    }
    const LayerSample& layer = graph.layers.emplace_back(LayerSample{
        .name = row.Text(1),
        .named = row.Integer(2) == 0,
        .op = row.Text(3),
        .backend = row.Text(4),
        .inputs = inputs.get<std::vector<std::size_t>>(),
        .queue_time = row.Integer(6) != 0,
        .stable_name = row.Text(7),
        .facts = LayerFacts{.backend = EnumNamed<BackendKind>(kBackendKinds, row.Text(8)),
                            .role = EnumNamed<LayerRole>(kRoles, row.Text(9)),
                            .added = row.Integer(10) != 0},
        .shapes = row.Text(11),
        .data_types = row.Text(12),
        .kernels = row.Text(13)});
    for (const std::size_t input : layer.inputs) highest_input = std::max(highest_input, input);
  }
  if (highest_input > 0 && highest_input >= graph.layers.size()) {
    database.ThrowDamaged("a layer's input is not in its graph");
  }
  return graph;
}

// Reads the layer's position, which is the first column of a row of `layer_times`.
std::size_t PositionIn(const Database& database, const Statement& row, std::size_t layers) {
  const auto position = static_cast<std::size_t>(row.Integer(0));
  if (position >= layers) database.ThrowDamaged("a time belongs to no layer");
  return position;
}

// Reads the columns from `count` to `max_ns`. TimeSample::sorted gets every percentile. The stored
// ones are exact, and the others are interpolated.
TimeSample ReadTimeSample(const Database& database, const Statement& row, int first) {
  const auto count = static_cast<std::uint64_t>(row.Integer(first));
  if (count == 0) return {};
  if (const double average = row.Number(first + 1); !std::isnan(average)) {
    return gate::AverageTime(average, count);
  }
  std::array<double, kStoredQuantiles.size()> stored{};
  for (std::size_t i = 0; i < stored.size(); ++i) {
    stored.at(i) = row.Number(first + 2 + static_cast<int>(i));
    if (std::isnan(stored.at(i))) database.ThrowDamaged("a percentile is missing");
  }
  std::vector<double> sorted(101);
  for (std::size_t percent = 0, k = 0; percent < sorted.size(); ++percent) {
    const double at = static_cast<double>(percent) / 100;
    while (kStoredQuantiles.at(k + 1) < at) ++k;
    const double below = kStoredQuantiles.at(k);
    sorted[percent] = std::lerp(stored.at(k), stored.at(k + 1),
                                (at - below) / (kStoredQuantiles.at(k + 1) - below));
  }
  return {count, sorted[0], sorted[50], sorted[90], sorted[99], sorted};
}

std::vector<NetworkSample> ReadNetworks(const Database& database, std::int64_t run_id) {
  constexpr std::string_view kTimes =
      "count, average_ns, min_ns, p25_ns, median_ns, p75_ns, p90_ns, p95_ns, p99_ns, max_ns";
  std::vector<NetworkSample> networks;
  Statement row = database.Query(
      fmt::format(
          "SELECT id, graph_id, name, ran, first_ns, {} FROM networks WHERE run_id = ? ORDER BY id",
          kTimes),
      run_id);
  Statement times(database, fmt::format("SELECT position, usual_ns, usual_error_ns, slow_ns, {} "
                                        "FROM layer_times WHERE network_id = ?",
                                        kTimes));
  while (row.Next()) {
    NetworkSample& network = networks.emplace_back(ReadGraph(database, row.Integer(1)));
    network.name = row.Text(2);
    network.ran = row.Integer(3) != 0;
    if (!std::isnan(row.Number(4))) network.first_inference = gate::SingleTime(row.Number(4));
    network.inference = ReadTimeSample(database, row, 5);
    for (times.With(row.Integer(0)); times.Next();) {
      LayerSample& layer = network.layers[PositionIn(database, times, network.layers.size())];
      layer.steady = gate::LogTime(times.Number(1));
      layer.steady_error = times.Number(2) / std::exp(layer.steady);
      layer.slow_excess = gate::LogTime(times.Number(3)) - layer.steady;
      layer.time = ReadTimeSample(database, times, 4);
    }
  }
  return networks;
}

std::vector<Diagnostic> ReadLosses(const Database& database, std::int64_t run_id) {
  std::vector<Diagnostic> losses;
  Statement row = database.Query("SELECT code, count, detail FROM losses WHERE run_id = ?", run_id);
  const std::span<const ProblemInfo> problems = AllProblems();
  while (row.Next()) {
    const std::string code = row.Text(0);
    const auto known = std::find_if(problems.begin(), problems.end(),
                                    [&](const ProblemInfo& info) { return info.code == code; });
    // A later release may know more codes.
    losses.push_back(
        {.problem = known != problems.end() ? known->problem : Problem::kDamagedProfile,
         .count = static_cast<std::uint64_t>(row.Integer(1)),
         .detail = row.Text(2)});
  }
  return losses;
}

std::vector<Fallback> ReadFallbacks(const Database& database, std::int64_t run_id) {
  std::vector<Fallback> fallbacks;
  Statement row = database.Query(
      "SELECT operator, backend, reason, count FROM fallbacks WHERE run_id = ?", run_id);
  while (row.Next()) {
    fallbacks.push_back(
        {row.Text(0), row.Text(1), row.Text(2), static_cast<std::uint64_t>(row.Integer(3))});
  }
  return fallbacks;
}

class TimesReader {
 public:
  TimesReader(const Database& database, SeriesTimes& series)
      : database_(database), series_(series) {}

  void ReadBuild(std::int64_t id, std::size_t position) {
    for (runs_.With(id); runs_.Next();) {
      RunTimes& run = series_.runs.emplace_back(RunTimes{position, runs_.Text(1)});
      for (networks_.With(runs_.Integer(0)); networks_.Next();) {
        run.networks.push_back(ReadNetwork());
      }
      if (run.networks.empty()) database_.ThrowDamaged("a run has no times");
    }
    if (series_.builds[position].runs == 0) database_.ThrowDamaged("a build has no runs");
  }

 private:
  NetworkTimes ReadNetwork() {
    const auto [entry, is_new] = graphs_.try_emplace(networks_.Integer(1), graphs_.size());
    if (is_new) series_.graphs.push_back(ReadGraph(database_, entry->first));
    std::vector<LayerSample>& layers = series_.graphs[entry->second].layers;
    NetworkTimes network{.graph = entry->second,
                         .name = networks_.Text(2),
                         .median = networks_.Number(3),
                         .fastest = networks_.Number(4),
                         .between = {networks_.Number(5), networks_.Number(6)},
                         .usual_times = std::vector<double>(layers.size(), NAN),
                         .medians = std::vector<double>(layers.size(), NAN)};
    for (layers_.With(networks_.Integer(0)); layers_.Next();) {
      const std::size_t i = PositionIn(database_, layers_, layers.size());
      network.usual_times[i] = layers_.Number(1);
      network.medians[i] = layers_.Number(2);
      if (is_new) layers[i].time = {.count = 1, .median = network.medians[i]};
    }
    return network;
  }

  const Database& database_;
  SeriesTimes& series_;
  std::map<std::int64_t, std::size_t> graphs_;
  Statement runs_{database_, "SELECT id, name FROM runs WHERE build_id = ? ORDER BY id"};
  Statement networks_{database_,
                      "SELECT id, graph_id, name, ifnull(median_ns, average_ns), min_ns, "
                      "between_min_ns, between_median_ns "
                      "FROM networks WHERE run_id = ? ORDER BY id"};
  Statement layers_{database_,
                    "SELECT position, usual_ns, coalesce(median_ns, average_ns, usual_ns) "
                    "FROM layer_times WHERE network_id = ?"};
};

}  // namespace

void ReadTimes(const Database& database, std::span<const std::int64_t> build_ids,
               SeriesTimes& series) {
  TimesReader reader(database, series);
  for (std::size_t i = 0; i < build_ids.size(); ++i) reader.ReadBuild(build_ids[i], i);
}

std::vector<RunSample> ReadSamples(const Database& database, std::int64_t build_id) {
  std::vector<RunSample> runs;
  Statement row = database.Query(
      "SELECT r.id, b.name || '/' || r.name FROM runs r JOIN builds b ON b.id = r.build_id "
      "WHERE b.id = ? ORDER BY r.id",
      build_id);
  while (row.Next()) {
    const std::int64_t id = row.Integer(0);
    runs.push_back({row.Text(1), ReadNetworks(database, id), ReadFallbacks(database, id),
                    ReadLosses(database, id)});
  }
  return runs;
}

}  // namespace inferlap::history
