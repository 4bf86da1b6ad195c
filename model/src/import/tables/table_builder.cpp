#include "import/tables/table_builder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "inferlap/decoder/error.hpp"

namespace inferlap::tables {
namespace {

bool HasOwnLatency(const Model& model) {
  const Network& network = model.networks.front();
  return !network.inferences.empty() || (network.average && !network.average_is_sum_of_layers);
}

void RequireOneTimedNetwork(const Model& model, const Model& other) {
  if (model.networks.size() != 1) {
    throw Error(fmt::format("{} holds {} benchmarks, so {} cannot be joined to it", model.name,
                            model.networks.size(), other.name));
  }
  if (!model.networks.front().average && model.inferences.empty()) {
    throw Error(fmt::format("{} {}", model.name, model.why_not_alone));
  }
}

Model WithLatencyOf(Model model, const Model& timed) {
  const Network& source = timed.networks.front();
  Network& network = model.networks.front();
  network.average = source.average;
  network.average_is_sum_of_layers = false;
  network.first_inference = source.first_inference;
  network.inferences_are = source.inferences_are;
  if (network.name.empty()) network.name = source.name;
  for (const Property& property : source.properties) {
    network.properties.push_back({model.text.Intern(timed.text[property.key]),
                                  model.text.Intern(timed.text[property.value])});
  }
  if (!timed.inferences.empty()) {
    const ThreadId thread = model.threads.Add({network.process});
    for (Inference inference : timed.inferences) {
      inference.id += model.layers.size();
      inference.thread = thread;
      network.inferences.push_back(model.inferences.Add(inference));
    }
  }
  Process& process = model.processes.front();
  const Process& other = timed.processes.front();
  if (!other.startup.empty()) process.startup = other.startup;
  if (other.runtime.size() > process.runtime.size()) process.runtime = other.runtime;
  model.census.records += timed.census.records;
  for (const Diagnostic& diagnostic : timed.diagnostics) {
    // The other profile's layers are dropped, so the limitations of those layers do not apply.
    if (diagnostic.problem != Problem::kProfileLimitation || timed.layers.empty()) {
      model.Note(diagnostic);
    }
  }
  return model;
}

}  // namespace

Average AverageOf(const Statistics& series, double per_inference) {
  return {per_inference, series.count, series.mean, series.min,   series.median,
          series.p90,    series.p99,   series.max,  series.stddev};
}

NetworkId TableBuilder::AddBenchmark(const RunFacts& facts) {
  Model& model = Unfinished();
  if (!model.networks.empty()) model.processes.Add({});
  Process& process = model.processes.back();
  process.runtime = model.runtime->name;
  if (!facts.release.empty()) process.runtime += ' ' + facts.release;
  for (const Phase& phase : facts.start_up) {
    process.startup.push_back({phase.name, std::llround(phase.duration)});
  }
  const NetworkId id = AddNetworkToBenchmark(facts.model);
  Network& network = model.networks[id];
  for (const auto& [key, value] : facts.settings) {
    network.properties.push_back(MakeProperty(key, value));
  }
  if (facts.first_inference) network.first_inference = std::llround(*facts.first_inference);
  if (const Statistics& latency = facts.latency; latency.HasTime()) {
    network.average = AverageOf(latency, latency.mean.value_or(latency.median.value_or(0)));
  }
  return id;
}

NetworkId TableBuilder::AddNetworkToBenchmark(std::string name) {
  const NetworkId id = AddNetwork(std::move(name));
  Unfinished().networks[id].process = ProcessId(Unfinished().processes.size() - 1);
  return id;
}

void TableBuilder::SumLayers(NetworkId id, Statistics series) {
  Model& model = Unfinished();
  Network& network = model.networks[id];
  if (network.average || network.layers.empty()) return;
  double sum = 0;
  for (const LayerId layer : network.layers) {
    const std::optional<Average>& average = model.layers[layer].average;
    if (average && !model.layers[layer].parent) sum += average->per_inference;
  }
  // If rows are missing, the printed spread describes a different sum, and is dropped.
  constexpr double kRounding = 0.01;
  if (series.mean && std::abs(*series.mean - sum) > kRounding * sum) series = {series.count};
  series.mean = sum;
  network.average = AverageOf(series, sum);
  network.average_is_sum_of_layers = true;
}

Property TableBuilder::MakeProperty(std::string_view key, std::string_view value) {
  Charge(sizeof(Property) + value.size());
  return {Unfinished().text.Intern(key), Unfinished().text.Intern(value)};
}

void TableBuilder::NoteLimitation(const std::string& words) {
  constexpr std::size_t kMostLimitations = 6;
  if (limitations_.size() < kMostLimitations &&
      std::find(limitations_.begin(), limitations_.end(), words) == limitations_.end()) {
    limitations_.push_back(words);
  }
}

Model TableBuilder::Finish() && {
  if (!limitations_.empty()) {
    Unfinished().Note({.problem = Problem::kProfileLimitation,
                       .detail = fmt::to_string(fmt::join(limitations_, "; "))});
  }
  return std::move(*this).ProfileBuilder::Finish();
}

Model JoinLatency(Model first, const Model& second) {
  RequireOneTimedNetwork(first, second);
  RequireOneTimedNetwork(second, first);
  const auto completes = [](const Model& timed, const Model& layers) {
    return !layers.layers.empty() && HasOwnLatency(timed) &&
           (timed.layers.empty() || !HasOwnLatency(layers));
  };
  if (completes(second, first)) return WithLatencyOf(std::move(first), second);
  if (!completes(first, second)) {
    throw Error(
        fmt::format("{} cannot be joined to {}: one file must hold the times of the layers, and "
                    "the other the times of whole inferences",
                    second.name, first.name));
  }
  Model model = WithLatencyOf(second, first);
  model.name = first.name;
  return model;
}

}  // namespace inferlap::tables
