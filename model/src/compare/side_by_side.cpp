#include "inferlap/model/side_by_side.hpp"

#include <algorithm>
#include <unordered_map>

#include "compare/rows.hpp"
#include "inferlap/model/modules.hpp"
#include "support/among.hpp"
#include "support/sorting.hpp"

namespace inferlap {
namespace compare {
namespace {

using Presence = SideBySide::Presence;

constexpr std::string_view kAnyConvolution = "Convolution";
constexpr std::string_view kDepthwise = "DepthwiseConvolution";

template <typename Test>
bool AnyLayer(const ComparedProfile& profile, Test test) {
  return std::ranges::any_of(profile.networks, [&](const ComparedProfile::Network& network) {
    return std::ranges::any_of(network.layers, test);
  });
}

// Some runtimes have an operator for depthwise convolutions, and in the others only the shapes show
// them. They are kept apart from other convolutions only if that is possible in every input.
void NameDepthwiseAlike(std::vector<ComparedProfile>& profiles) {
  const bool all_know = std::ranges::all_of(profiles, [](const ComparedProfile& profile) {
    return AnyLayer(profile, [](const ComparedLayer& layer) { return layer.op == kDepthwise; }) ||
           !AnyLayer(profile, [](const ComparedLayer& layer) {
             return layer.op == kAnyConvolution && !layer.product;
           });
  });
  const bool one_runtime = std::ranges::all_of(profiles, [&](const ComparedProfile& profile) {
    return profile.runtime == profiles.front().runtime;
  });
  for (ComparedProfile& profile : profiles) {
    for (ComparedProfile::Network& network : profile.networks) {
      for (ComparedLayer& layer : network.layers) {
        if (all_know && layer.op == kAnyConvolution && layer.product == ProductKind::kDepthwise)
          layer.op = kDepthwise;
        if (!all_know && !one_runtime && layer.op == kDepthwise) layer.op = kAnyConvolution;
      }
    }
  }
}

// Maps each name to the layer of one input that does its work. The names are those of the layer's
// nodes, and the parts of a joined name such as "a + b" or "fused-b-into-a".
std::unordered_map<std::string_view, const ComparedLayer*> FusedNames(const NetworkRows& network,
                                                                      std::size_t input) {
  std::unordered_map<std::string_view, const ComparedLayer*> owners;
  for (const LayerRow& row : network.rows) {
    const ComparedLayer* const layer = row.layers[input];
    if (layer == nullptr) continue;
    for (const SourceNode& node : layer->nodes) owners.emplace(node.name, layer);
    for (std::string_view rest = layer->name; !rest.empty();) {
      const std::string_view part = rest.substr(0, rest.find_first_of(" -;,()[]"));
      if (part.size() < layer->name.size() && part.size() > 2) owners.emplace(part, layer);
      rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    }
  }
  return owners;
}

bool CanAbsorbOthers(const ComparedLayer& layer) {
  return Among(layer.op,
               {kAnyConvolution, kDepthwise, "TransposeConvolution", "FullyConnected",
                "MatrixMultiplication", "Addition", "Multiplication", "BatchNormalization"});
}

// Marks the layers that `input` lacks because it fused them into another. `rows` are those of the
// network.
void MarkFused(const NetworkRows& network, std::size_t input, std::span<SideBySide::Row> rows) {
  const auto owners = FusedNames(network, input);
  // For each input, the layer of `input` that does the work of that input's latest layer so far.
  std::vector<const ComparedLayer*> fused_into(rows.empty() ? 0 : rows.front().cells.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::vector<const ComparedLayer*>& layers = network.rows[i].layers;
    const ComparedLayer* counterpart = layers[input];
    const ComparedLayer& missing = NamingLayerOf(network.rows[i]);
    if (counterpart == nullptr && !missing.is_added) {
      SideBySide::Cell& cell = rows[i].cells[input];
      const auto owner =
          owners.find(missing.nodes.empty() ? missing.stable_name : missing.nodes.front().name);
      const ComparedLayer* const before =
          fused_into[std::ranges::find(layers, &missing) - layers.begin()];
      if (owner != owners.end()) {
        counterpart = owner->second;
        cell = {.presence = Presence::kFused, .name = counterpart->name};
      } else if (before != nullptr && CanAbsorbOthers(*before) &&
                 Among(missing.op, {"Activation", "BatchNormalization", "Addition"})) {
        counterpart = before;
        cell = {.presence = Presence::kProbablyFused, .name = counterpart->name};
      }
    }
    for (std::size_t other = 0; other < layers.size(); ++other) {
      if (layers[other] != nullptr) fused_into[other] = counterpart;
    }
  }
}

std::vector<SideBySide::Row> RowsOfLayers(const std::vector<NetworkRows>& networks,
                                          std::size_t inputs) {
  std::vector<SideBySide::Row> rows;
  for (const NetworkRows& network : networks) {
    for (const LayerRow& source : network.rows) {
      const ComparedLayer& naming = NamingLayerOf(source);
      SideBySide::Row row{naming.name, naming.op, networks.size() > 1 ? network.name : ""};
      row.cells.resize(inputs);
      for (std::size_t input = 0; input < inputs; ++input) {
        const ComparedLayer* const layer = source.layers[input];
        if (layer == nullptr) continue;
        if (row.op.empty()) row.op = layer->op;
        row.cells[input] = {Presence::kPresent, layer->time,    {},
                            layer->name,        layer->backend, source.by_order[input]};
      }
      rows.push_back(std::move(row));
    }
    for (std::size_t input = 0; input < inputs; ++input) {
      MarkFused(network, input, std::span(rows).last(network.rows.size()));
    }
  }
  return rows;
}

// If an input names no operators at all, or no modules, its layers take those of their matches.
std::vector<SideBySide::Row> RowsOfGroups(const std::vector<NetworkRows>& networks,
                                          std::span<const ComparedProfile> profiles, GroupBy by,
                                          std::size_t depth) {
  const auto part = by == GroupBy::kOperator ? &ComparedLayer::op
                    : by == GroupBy::kModule ? &ComparedLayer::module
                                             : &ComparedLayer::backend;
  const auto is_known = [&](const ComparedLayer& layer) { return !(layer.*part).empty(); };
  std::vector<bool> borrows;
  for (const ComparedProfile& profile : profiles)
    borrows.push_back(by != GroupBy::kBackend && !AnyLayer(profile, is_known));
  std::vector<SideBySide::Row> rows;
  std::unordered_map<std::string, std::size_t> positions;
  for (const NetworkRows& network : networks) {
    for (const LayerRow& source : network.rows) {
      const auto first_known = std::ranges::find_if(source.layers, [&](const ComparedLayer* layer) {
        return layer != nullptr && is_known(*layer);
      });
      for (std::size_t input = 0; input < profiles.size(); ++input) {
        const ComparedLayer* const layer = source.layers[input];
        if (layer == nullptr || !layer->time) continue;
        const std::string& whole =
            (borrows[input] && first_known != source.layers.end() ? **first_known : *layer).*part;
        const auto [at, added] = positions.try_emplace(
            by == GroupBy::kModule ? CutPath(whole, depth) : whole, rows.size());
        if (added)
          rows.push_back(
              {.name = at->first, .cells = std::vector<SideBySide::Cell>(profiles.size())});
        SideBySide::Cell& cell = rows[at->second].cells[input];
        cell = {Presence::kPresent, cell.time.value_or(0) + *layer->time};
      }
    }
  }
  if (by == GroupBy::kModule) {
    std::stable_partition(rows.begin(), rows.end(),
                          [](const auto& row) { return !row.name.empty(); });
  } else {
    StableSort(rows, [](const auto& a, const auto& b) { return a.Longest() > b.Longest(); });
  }
  return rows;
}

void SetRatio(SideBySide::Cell& cell, const SideBySide::Cell& first) {
  if (cell.time && first.time.value_or(0) > 0) cell.ratio = *cell.time / *first.time;
}

}  // namespace
}  // namespace compare

double SideBySide::Row::Longest() const {
  double longest = 0;
  for (const Cell& cell : cells) longest = std::max(longest, cell.time.value_or(0));
  return longest;
}

SideBySide LaySideBySide(std::vector<ComparedProfile> profiles, GroupBy by,
                         std::optional<std::size_t> depth) {
  using namespace compare;
  NameDepthwiseAlike(profiles);
  SideBySide table{by};
  for (const ComparedProfile& profile : profiles) {
    SideBySide::Input input{
        profile.name,           profile.runtime,        0, {Presence::kPresent, profile.latency},
        profile.has_only_means, profile.has_queue_times};
    for (const ComparedProfile::Network& network : profile.networks)
      input.layers += network.layers.size();
    table.inputs.push_back(std::move(input));
    SetRatio(table.inputs.back().inference, table.inputs.front().inference);
    if (!depth &&
        AnyLayer(profile, [](const ComparedLayer& layer) { return !layer.module.empty(); }))
      depth = profile.depth;
  }
  const std::vector<NetworkRows> networks = MatchRows(profiles);
  table.rows = by == GroupBy::kLayer ? RowsOfLayers(networks, profiles.size())
                                     : RowsOfGroups(networks, profiles, by, depth.value_or(1));
  for (SideBySide::Row& row : table.rows) {
    for (SideBySide::Cell& cell : row.cells) SetRatio(cell, row.cells.front());
  }
  return table;
}

InputChanges ChangesOf(const SideBySide& table, std::size_t input) {
  using Presence = SideBySide::Presence;
  InputChanges changes;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const SideBySide::Cell& cell = table.rows[i].cells[input];
    const Presence first = table.rows[i].cells.front().presence;
    if (first == Presence::kPresent && cell.presence == Presence::kPresent) {
      ++changes.matched;
      changes.matched_by_order += cell.is_matched_by_order ? 1 : 0;
    } else if (first == Presence::kPresent) {
      (cell.presence == Presence::kAbsent ? changes.removed : changes.fused).push_back(i);
    } else if (cell.presence == Presence::kPresent) {
      (first == Presence::kAbsent ? changes.added : changes.unfused).push_back(i);
    }
  }
  return changes;
}

}  // namespace inferlap
