#include "gate/lineup.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "gate/network_matching.hpp"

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

std::vector<std::vector<LayerKey>> KeysOf(const std::vector<Lineup>& lineups) {
  std::vector<std::vector<LayerKey>> keys;
  for (const Lineup& lineup : lineups) {
    keys.emplace_back();
    for (const Track& track : lineup.tracks) keys.back().push_back(KeyOf(track.Latest()));
  }
  return keys;
}

// A track that is new to `to` goes before the next one that the two have in common.
void MergeTracks(Lineup& to, Lineup from, const Matches& matches) {
  AppendSides(to.runs, from.runs);
  std::map<std::size_t, std::vector<Track>> inserted;
  std::vector<Track> pending;
  for (std::size_t i = 0; i < from.tracks.size(); ++i) {
    if (const auto match = matches[i]) {
      AppendSides(to.tracks[*match], from.tracks[i]);
      if (!pending.empty()) inserted[*match] = std::exchange(pending, {});
    } else {
      pending.push_back(std::move(from.tracks[i]));
    }
  }
  std::vector<Track> tracks;
  for (std::size_t i = 0; i < to.tracks.size(); ++i) {
    if (const auto found = inserted.find(i); found != inserted.end()) {
      tracks.insert(tracks.end(), found->second.begin(), found->second.end());
    }
    tracks.push_back(std::move(to.tracks[i]));
  }
  tracks.insert(tracks.end(), pending.begin(), pending.end());
  to.tracks = std::move(tracks);
}

// Joins each network of `from` to the one most like it, and networks that are alike in order.
void MergeNetworks(std::vector<Lineup>& to, std::vector<Lineup> from) {
  const std::vector<NetworkMatch> matches = MatchNetworks(KeysOf(to), KeysOf(from));
  for (std::size_t f = 0; f < from.size(); ++f) {
    if (const auto network = matches[f].network) {
      MergeTracks(to[*network], std::move(from[f]), matches[f].layers);
    } else {
      to.push_back(std::move(from[f]));
    }
  }
}

std::vector<Lineup> LineUpSide(std::span<const RunSample> runs, bool is_new) {
  std::vector<Lineup> side;
  for (const RunSample& run : runs) {
    std::vector<Lineup> networks;
    for (const NetworkSample& network : run.networks) {
      Lineup& lineup = networks.emplace_back(Lineup{.runs = OnOneSide(network, is_new)});
      for (const LayerSample& layer : network.layers) {
        lineup.tracks.push_back(OnOneSide(layer, is_new));
      }
    }
    MergeNetworks(side, std::move(networks));
  }
  return side;
}

}  // namespace

std::vector<Lineup> LineUp(std::span<const RunSample> base_runs,
                           std::span<const RunSample> new_runs) {
  std::vector<Lineup> lineups = LineUpSide(base_runs, false);
  MergeNetworks(lineups, LineUpSide(new_runs, true));
  return lineups;
}

bool HasQueueTimes(const std::vector<const LayerSample*>& runs) {
  return std::any_of(runs.begin(), runs.end(),
                     [](const LayerSample* layer) { return layer->queue_time; });
}

}  // namespace inferlap::gate
