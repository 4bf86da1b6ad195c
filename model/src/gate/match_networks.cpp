#include "gate/match_networks.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>

namespace inferlap::gate {
namespace {

// Each network is compared layer by layer with at most this many others.
constexpr std::size_t kCandidates = 8;

// A trait is a piece of text that networks must share to be compared at all.
using Traits = std::set<std::string>;

// One trait, which only networks with exactly the same layers share.
Traits WholeTrait(LayerKeys layers) {
  std::string all;
  for (const LayerKey& layer : layers) all.append(layer.Identity()).push_back('\0');
  return {all};
}

// The traits that a similar network would share. The number of layers is among them for profiles
// that can be compared only by position.
Traits PartTraits(LayerKeys layers) {
  Traits traits = {std::to_string(layers.size())};
  for (const LayerKey& layer : layers)
    traits.insert({std::string(layer.name), std::string(layer.op)});
  traits.erase("");
  return traits;
}

// Finds the networks that are still unmatched by their traits.
class TraitIndex {
 public:
  void Add(std::size_t network, const Traits& traits) {
    for (const std::string& trait : traits) holders_[trait].insert(network);
  }
  void Remove(std::size_t network, const Traits& traits) {
    for (const std::string& trait : traits) holders_[trait].erase(network);
  }

  // Returns the networks that share the most traits. The more networks have a trait, the less it
  // counts.
  std::set<std::size_t> Candidates(const Traits& traits) {
    std::map<std::size_t, double> scores;
    for (const std::string& trait : traits) {
      const std::set<std::size_t>& holders = holders_[trait];
      auto holder = holders.begin();
      for (std::size_t n = 0; n < kCandidates && holder != holders.end(); ++n, ++holder) {
        scores[*holder] += 1 / static_cast<double>(holders.size());
      }
    }
    std::set<std::pair<double, std::size_t>> ranked;
    for (const auto& [network, score] : scores) ranked.emplace(-score, network);
    std::set<std::size_t> best;
    for (const auto& [score, network] : ranked) {
      if (best.size() < kCandidates) best.insert(network);
    }
    return best;
  }

 private:
  std::unordered_map<std::string, std::set<std::size_t>> holders_;
};

}  // namespace

std::vector<NetworkMatch> MatchNetworks(NetworkKeys first, NetworkKeys second) {
  std::vector<NetworkMatch> matches(second.size());
  std::vector<bool> taken(first.size());
  // Equal networks are matched first, so that a merely similar one cannot take another's place.
  for (const auto traits_of : {WholeTrait, PartTraits}) {
    TraitIndex index;
    for (std::size_t i = 0; i < first.size(); ++i) {
      if (!taken[i]) index.Add(i, traits_of(first[i]));
    }
    for (std::size_t i = 0; i < second.size(); ++i) {
      if (matches[i].network) continue;
      double best = 0;
      for (const std::size_t candidate : index.Candidates(traits_of(second[i]))) {
        Matching matching = MatchLayers(first[candidate], second[i]);
        if (matching.likeness <= best) continue;
        best = matching.likeness;
        matches[i] = {candidate, std::move(matching.matches)};
      }
      if (const auto network = matches[i].network) {
        taken[*network] = true;
        index.Remove(*network, traits_of(first[*network]));
      }
    }
  }
  return matches;
}

}  // namespace inferlap::gate
