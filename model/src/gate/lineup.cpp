#include "gate/lineup.hpp"

#include <map>
#include <utility>

#include "gate/matching.hpp"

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

std::vector<const LayerSample*> LatestLayers(const Lineup& lineup) {
  std::vector<const LayerSample*> layers;
  layers.reserve(lineup.tracks.size());
  for (const Track& track : lineup.tracks) layers.push_back(&track.Latest());
  return layers;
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
  std::vector<bool> to_joined(to.size());
  std::vector<bool> from_joined(from.size());
  // Exact twins first, so that a network that is merely similar cannot take another's place.
  for (const bool exact : {true, false}) {
    for (std::size_t f = 0; f < from.size(); ++f) {
      if (from_joined[f]) continue;
      const auto layers = LatestLayers(from[f]);
      std::size_t best = 0;
      double best_likeness = 0;
      Matches best_matches;
      for (std::size_t t = 0; t < to.size() && best_likeness < 1; ++t) {
        if (to_joined[t] || (exact && to[t].tracks.size() != layers.size())) continue;
        Matches matches = MatchLayers(LatestLayers(to[t]), layers);
        const double likeness = Likeness(matches, to[t].tracks.size());
        if (likeness <= best_likeness) continue;
        best = t;
        best_likeness = likeness;
        best_matches = std::move(matches);
      }
      if (best_likeness == 0 || (exact && best_likeness < 1)) continue;
      MergeTracks(to[best], std::exchange(from[f], {}), best_matches);
      to_joined[best] = true;
      from_joined[f] = true;
    }
  }
  for (std::size_t f = 0; f < from.size(); ++f) {
    if (!from_joined[f]) to.push_back(std::move(from[f]));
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

template <typename Sample>
Sides<TimeSample> MeasuredTimes(const Sides<Sample>& sides, TimeSample Sample::*member) {
  const auto collect = [member](const std::vector<const Sample*>& samples) {
    std::vector<const TimeSample*> times;
    for (const Sample* sample : samples) {
      if ((sample->*member).count != 0) times.push_back(&(sample->*member));
    }
    return times;
  };
  return {collect(sides.before), collect(sides.after)};
}

}  // namespace

std::vector<Lineup> LineUp(std::span<const RunSample> base_runs,
                           std::span<const RunSample> new_runs) {
  std::vector<Lineup> lineups = LineUpSide(base_runs, false);
  MergeNetworks(lineups, LineUpSide(new_runs, true));
  return lineups;
}

Sides<TimeSample> TimesOf(const Track& track) { return MeasuredTimes(track, &LayerSample::time); }

Sides<TimeSample> TimesOf(const Sides<NetworkSample>& network) {
  return MeasuredTimes(network, &NetworkSample::inference);
}

}  // namespace inferlap::gate
