#include "compare/rows.hpp"

#include <algorithm>

#include "gate/match_networks.hpp"
#include "gate/numbers.hpp"
#include "inferlap/model/operators.hpp"

namespace inferlap::compare {
namespace {

// Runtimes name their layers as they like, but all name a model's nodes alike.
gate::LayerKey KeyOf(const ComparedLayer& layer, bool by_nodes) {
  gate::LayerKey key{layer.stable_name, layer.op, gate::LogTime(layer.time.value_or(0))};
  if (!by_nodes || layer.nodes.empty()) return key;
  const auto own =
      std::find_if(layer.nodes.begin(), layer.nodes.end(),
                   [&](const SourceNode& node) { return CommonOperator(node.op) == layer.op; });
  // A layer that is only the activation of a node must not be taken for the node.
  const bool is_part =
      own == layer.nodes.end() && layer.nodes.size() == 1 && layer.op == "Activation";
  if (!is_part) key.name = (own != layer.nodes.end() ? *own : layer.nodes.front()).name;
  return key;
}

class RowLister {
 public:
  explicit RowLister(std::span<const ComparedProfile> profiles)
      : profiles_(profiles),
        by_nodes_(std::ranges::all_of(profiles, &ComparedProfile::has_model_file)) {}

  std::vector<NetworkRows> List() && {
    for (std::size_t input = 0; input < profiles_.size(); ++input) Add(input);
    return std::move(networks_);
  }

 private:
  // A layer that has no row yet gets one after that of the layer before it.
  void Merge(NetworkRows& network, std::size_t input, const std::vector<ComparedLayer>& layers,
             const gate::Matches& matches) {
    std::vector<std::vector<LayerRow>> inserted(network.rows.size() + 1);
    std::size_t place = 0;
    for (std::size_t i = 0; i < layers.size(); ++i) {
      const std::optional<std::size_t> match = i < matches.size() ? matches[i] : std::nullopt;
      if (match) place = *match + 1;
      LayerRow& row = match ? network.rows[*match] : inserted[place].emplace_back();
      row.layers.resize(profiles_.size());
      row.by_order.resize(profiles_.size());
      if (match) {
        const std::string_view name = KeyOf(layers[i], by_nodes_).name;
        row.by_order[input] = name.empty() || name != KeyOf(NamingLayerOf(row), by_nodes_).name;
      }
      row.layers[input] = &layers[i];
    }
    std::vector<LayerRow> rows;
    for (std::size_t i = 0; i < inserted.size(); ++i) {
      if (i > 0) rows.push_back(std::move(network.rows[i - 1]));
      std::move(inserted[i].begin(), inserted[i].end(), std::back_inserter(rows));
    }
    network.rows = std::move(rows);
  }

  void Add(std::size_t input) {
    const std::vector<ComparedProfile::Network>& networks = profiles_[input].networks;
    std::vector<std::vector<gate::LayerKey>> known(networks_.size());
    for (std::size_t i = 0; i < known.size(); ++i) {
      for (const LayerRow& row : networks_[i].rows)
        known[i].push_back(KeyOf(NamingLayerOf(row), by_nodes_));
    }
    std::vector<std::vector<gate::LayerKey>> keys(networks.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      for (const ComparedLayer& layer : networks[i].layers)
        keys[i].push_back(KeyOf(layer, by_nodes_));
    }
    // With one network each, the user has already said which go together.
    const std::vector<gate::NetworkMatch> matches =
        known.size() == 1 && keys.size() == 1
            ? std::vector<gate::NetworkMatch>{{0, gate::MatchLayers(known[0], keys[0]).matches}}
            : gate::MatchNetworks(known, keys);
    for (std::size_t i = 0; i < networks.size(); ++i) {
      if (const std::optional<std::size_t> same = matches[i].network) {
        Merge(networks_[*same], input, networks[i].layers, matches[i].layers);
      } else {
        networks_.push_back({networks[i].name});
        Merge(networks_.back(), input, networks[i].layers, {});
      }
    }
  }

  std::span<const ComparedProfile> profiles_;
  bool by_nodes_;
  std::vector<NetworkRows> networks_;
};

}  // namespace

const ComparedLayer& NamingLayerOf(const LayerRow& row) {
  const auto named = std::ranges::find_if(row.layers, [](const ComparedLayer* layer) {
    return layer != nullptr && !layer->stable_name.empty();
  });
  if (named != row.layers.end()) return **named;
  return **std::ranges::find_if(row.layers,
                                [](const ComparedLayer* layer) { return layer != nullptr; });
}

std::vector<NetworkRows> MatchRows(std::span<const ComparedProfile> profiles) {
  return RowLister(profiles).List();
}

}  // namespace inferlap::compare
