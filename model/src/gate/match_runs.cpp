#include "gate/match_runs.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "gate/match_networks.hpp"

namespace inferlap::gate {
namespace {

template <typename Sample>
void AppendSides(Sides<Sample>& to, const Sides<Sample>& from) {
  to.before.insert(to.before.end(), from.before.begin(), from.before.end());
  to.after.insert(to.after.end(), from.after.begin(), from.after.end());
}

template <typename Sample>
Sides<Sample> OnOneSide(const Sample& sample, bool is_new) {
  Sides<Sample> sides;
  (is_new ? sides.after : sides.before).push_back(&sample);
  return sides;
}

std::vector<std::vector<LayerKey>> KeysOf(const std::vector<MatchedNetwork>& networks) {
  std::vector<std::vector<LayerKey>> keys;
  for (const MatchedNetwork& matched : networks) {
    keys.emplace_back();
    for (const MatchedLayer& samples : matched.layers)
      keys.back().push_back(KeyOf(samples.Latest()));
  }
  return keys;
}

// A layer that is new to `to` goes before the next layer that the two have in common.
void MergeLayers(MatchedNetwork& to, MatchedNetwork from, const Matches& matches) {
  AppendSides(to.runs, from.runs);
  std::map<std::size_t, std::vector<MatchedLayer>> inserted;
  std::vector<MatchedLayer> pending;
  for (std::size_t i = 0; i < from.layers.size(); ++i) {
    if (const auto match = matches[i]) {
      AppendSides(to.layers[*match], from.layers[i]);
      if (!pending.empty()) inserted[*match] = std::exchange(pending, {});
    } else {
      pending.push_back(std::move(from.layers[i]));
    }
  }
  std::vector<MatchedLayer> layers;
  for (std::size_t i = 0; i < to.layers.size(); ++i) {
    if (const auto found = inserted.find(i); found != inserted.end()) {
      layers.insert(layers.end(), found->second.begin(), found->second.end());
    }
    layers.push_back(std::move(to.layers[i]));
  }
  layers.insert(layers.end(), pending.begin(), pending.end());
  to.layers = std::move(layers);
}

// Joins each network of `from` to the one in `to` that is most like it, or else appends it.
void MergeNetworks(std::vector<MatchedNetwork>& to, std::vector<MatchedNetwork> from) {
  const std::vector<NetworkMatch> matches = MatchNetworks(KeysOf(to), KeysOf(from));
  for (std::size_t f = 0; f < from.size(); ++f) {
    if (const auto network = matches[f].network) {
      MergeLayers(to[*network], std::move(from[f]), matches[f].layers);
    } else {
      to.push_back(std::move(from[f]));
    }
  }
}

std::vector<MatchedNetwork> MatchRunsOfSide(std::span<const RunSample> runs, bool is_new) {
  std::vector<MatchedNetwork> side;
  for (const RunSample& run : runs) {
    std::vector<MatchedNetwork> networks;
    for (const NetworkSample& network : run.networks) {
      MatchedNetwork& matched =
          networks.emplace_back(MatchedNetwork{.runs = OnOneSide(network, is_new)});
      for (const LayerSample& layer : network.layers) {
        matched.layers.push_back(OnOneSide(layer, is_new));
      }
    }
    MergeNetworks(side, std::move(networks));
  }
  return side;
}

}  // namespace

std::vector<MatchedNetwork> MatchRuns(std::span<const RunSample> base_runs,
                                      std::span<const RunSample> new_runs) {
  std::vector<MatchedNetwork> matched = MatchRunsOfSide(base_runs, false);
  MergeNetworks(matched, MatchRunsOfSide(new_runs, true));
  return matched;
}

std::unordered_map<const LayerSample*, std::size_t> PositionsOfSamples(
    const MatchedNetwork& matched) {
  std::unordered_map<const LayerSample*, std::size_t> positions;
  for (std::size_t i = 0; i < matched.layers.size(); ++i) {
    for (const LayerSample* sample : matched.layers[i].before) positions[sample] = i;
    for (const LayerSample* sample : matched.layers[i].after) positions[sample] = i;
  }
  return positions;
}

bool HasQueueTimes(const std::vector<const LayerSample*>& runs) {
  return std::any_of(runs.begin(), runs.end(),
                     [](const LayerSample* layer) { return layer->queue_time; });
}

}  // namespace inferlap::gate
