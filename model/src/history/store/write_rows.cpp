#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "gate/numbers.hpp"
#include "history/store/digest.hpp"
#include "history/store/rows.hpp"

namespace inferlap::history {
namespace {

std::string InsertInto(std::string_view table, std::size_t columns) {
  return fmt::format("INSERT INTO {} VALUES ({})", table,
                     fmt::join(std::string(columns, '?'), ", "));
}

// SQLite stores a whole number in an INTEGER column in as few bytes as it needs, and NaN as null.
void BindNanos(Statement& statement, double nanoseconds) {
  statement.Bind(std::round(nanoseconds));
}

// The columns from `count` to `max_ns`.
void BindTimes(Statement& statement, const TimeSample& time) {
  statement.Bind(time.count);
  BindNanos(statement, time.is_average ? time.median : NAN);
  for (const double fraction : kStoredQuantiles) {
    const bool is_known = !time.is_average && !time.sorted.empty();
    BindNanos(statement, is_known ? gate::QuantileOf(time.sorted, fraction) : NAN);
  }
}

// Calls `take` with each column of `layers` from `name` on.
template <typename Take>
void ForEachColumn(const LayerSample& layer, Take take) {
  const LayerFacts facts = layer.facts.value_or(LayerFacts{});
  take(layer.name);
  take(layer.stable_name == layer.name ? std::nullopt : OrNull(layer.stable_name));
  take(!layer.named);
  take(OrNull(layer.op));
  take(OrNull(layer.backend));
  take(fmt::format("[{}]", fmt::join(layer.inputs, ",")));
  take(OrNull(layer.shapes));
  take(OrNull(layer.data_types));
  take(OrNull(layer.kernels));
  take(kBackendKinds.at(static_cast<std::size_t>(facts.backend)));
  take(kRoles.at(static_cast<std::size_t>(facts.role)));
  take(facts.added);
  take(layer.queue_time);
}

std::int64_t GraphIdOf(const Database& database, const NetworkSample& network) {
  Digest digest;
  for (const LayerSample& layer : network.layers) {
    ForEachColumn(layer, [&](const auto& value) { digest.Add(value); });
  }
  if (const auto id = database.Find("SELECT id FROM graphs WHERE digest = ?", digest.Text())) {
    return *id;
  }
  database.Query("INSERT INTO graphs (digest) VALUES (?)", digest.Text()).Run();
  const std::int64_t id = database.LastId();
  Statement insert(database, InsertInto("layers", 15));
  for (std::size_t i = 0; i < network.layers.size(); ++i) {
    insert.With(id, i);
    ForEachColumn(network.layers[i], [&](const auto& value) { insert.Bind(value); });
    insert.Run();
  }
  return id;
}

void WriteNetwork(const Database& database, std::int64_t run_id, const NetworkSample& network,
                  TimeBetweenLayers between) {
  Statement row = database.Query(InsertInto("networks", 18), std::nullopt, run_id,
                                 GraphIdOf(database, network), network.name, network.ran);
  BindNanos(row, network.first_inference.count != 0 ? network.first_inference.median : NAN);
  BindNanos(row, between.least);
  BindNanos(row, between.median);
  BindTimes(row, network.inference);
  row.Run();

  const std::int64_t id = database.LastId();
  Statement insert(database, InsertInto("layer_times", 15));
  for (std::size_t i = 0; i < network.layers.size(); ++i) {
    const LayerSample& layer = network.layers[i];
    if (layer.time.count == 0) continue;
    insert.With(id, i);
    BindNanos(insert, std::exp(layer.steady));
    BindNanos(insert, std::exp(layer.steady) * layer.steady_error);
    BindNanos(insert, std::exp(layer.steady + layer.slow_excess));
    BindTimes(insert, layer.time);
    insert.Run();
  }
}

}  // namespace

void WriteRun(const Database& database, std::int64_t build_id, const RunRecord& run) {
  const RunSample& sample = run.sample;
  database
      .Query("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?)", build_id, sample.name,
             OrNull(run.runtime), run.digest)
      .Run();
  const std::int64_t id = database.LastId();
  for (const Diagnostic& loss : sample.losses) {
    database
        .Query("INSERT INTO losses VALUES (?, ?, ?, ?)", id, InfoOf(loss.problem).code, loss.count,
               OrNull(loss.detail))
        .Run();
  }
  for (const Fallback& fallback : sample.fallbacks) {
    database
        .Query("INSERT INTO fallbacks VALUES (?, ?, ?, ?, ?)", id, fallback.op, fallback.backend,
               fallback.reason, fallback.count)
        .Run();
  }
  for (std::size_t i = 0; i < sample.networks.size(); ++i) {
    WriteNetwork(database, id, sample.networks[i], run.between.at(i));
  }
}

}  // namespace inferlap::history
