#include "history/tracks.hpp"

#include <cmath>
#include <map>
#include <unordered_map>

#include "gate/match_runs.hpp"
#include "gate/numbers.hpp"

namespace inferlap::history {
namespace {

// A layout is the list of networks in a run. Most runs have the same layout as others, so each one
// is matched only once.
struct Layouts {
  std::vector<RunSample> samples;   // In the order in which they first occur.
  std::vector<std::size_t> of_run;  // Positions in `samples`.
};

Layouts LayoutsOf(const SeriesTimes& series) {
  Layouts layouts;
  std::map<std::vector<std::size_t>, std::size_t> known;
  for (const RunTimes& run : series.runs) {
    std::vector<std::size_t> graphs;
    graphs.reserve(run.networks.size());
    for (const NetworkTimes& network : run.networks) graphs.push_back(network.graph);
    const auto [entry, is_new] = known.try_emplace(graphs, known.size());
    layouts.of_run.push_back(entry->second);
    if (!is_new) continue;
    RunSample& sample = layouts.samples.emplace_back();
    for (const std::size_t graph : graphs) sample.networks.push_back(series.graphs[graph]);
  }
  return layouts;
}

// The tracks to which one network of a layout, and each of its layers, belong.
struct Placement {
  std::size_t network = 0;
  std::vector<std::size_t> layers;
};

std::vector<std::vector<Placement>> PlacementsOf(const Layouts& layouts,
                                                 const std::vector<gate::MatchedNetwork>& matched) {
  std::unordered_map<const NetworkSample*, std::size_t> networks;
  std::unordered_map<const LayerSample*, std::size_t> layers;
  for (std::size_t n = 0; n < matched.size(); ++n) {
    for (const NetworkSample* network : matched[n].runs.before) networks[network] = n;
    layers.merge(gate::PositionsOfSamples(matched[n]));
  }
  std::vector<std::vector<Placement>> placements;
  for (const RunSample& layout : layouts.samples) {
    placements.emplace_back();
    for (const NetworkSample& network : layout.networks) {
      Placement& placement = placements.back().emplace_back(Placement{networks.at(&network)});
      for (const LayerSample& layer : network.layers) placement.layers.push_back(layers.at(&layer));
    }
  }
  return placements;
}

void AddRun(const NetworkRun& run, const NetworkSample& graph, const Placement& placement,
            NetworkTrack& network) {
  network.runs.push_back(run);
  for (std::size_t i = 0; i < graph.layers.size(); ++i) {
    LayerTrack& track = network.layers[placement.layers[i]];
    if (track.appearances.empty() || track.appearances.back().build != run.build) {
      track.appearances.push_back({run.build});
    }
    track.appearances.back().layer = &graph.layers[i];
    if (std::isnan(run.times->usual_times[i])) continue;
    track.readings.push_back({.run = run.run,
                              .build = run.build,
                              .usual = static_cast<float>(gate::LogTime(run.times->usual_times[i])),
                              .median = static_cast<float>(run.times->medians[i])});
  }
}

}  // namespace

std::vector<NetworkTrack> TracksOf(const SeriesTimes& series) {
  const Layouts layouts = LayoutsOf(series);
  const std::vector<gate::MatchedNetwork> matched = gate::MatchRuns(layouts.samples, {});
  const auto placements = PlacementsOf(layouts, matched);

  std::vector<NetworkTrack> networks(matched.size());
  for (std::size_t n = 0; n < matched.size(); ++n) {
    networks[n].layers.resize(matched[n].layers.size());
  }
  for (std::uint32_t r = 0; r < series.runs.size(); ++r) {
    const RunTimes& run = series.runs[r];
    for (std::size_t i = 0; i < run.networks.size(); ++i) {
      const NetworkTimes& times = run.networks[i];
      const Placement& placement = placements[layouts.of_run[r]][i];
      AddRun({r, static_cast<std::uint32_t>(run.build), &times}, series.graphs[times.graph],
             placement, networks[placement.network]);
    }
  }
  return networks;
}

}  // namespace inferlap::history
