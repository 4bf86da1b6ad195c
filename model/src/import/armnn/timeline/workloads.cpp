// Which layer each workload belongs to.
//
// When reporting is turned on after loading, Arm NN hangs every workload under every inner layer.
// Each such link is a claim, and the claims of one declaration of a network are a round. Rounds
// are settled oldest first. An owner that is known already is kept, and
// otherwise the n-th contested workload belongs to the n-th layer that contests it.
#include <fmt/format.h>

#include <set>
#include <tuple>

#include "import/armnn/timeline/steps.hpp"
#include "inferlap/model/units.hpp"

namespace inferlap::timeline {
namespace {

struct Claim {
  NetworkId network;
  std::uint32_t declaration = 0;  // How many times the network had been declared by then.
  LayerId layer;
  WorkloadId workload;
  std::uint32_t packet = 0;
  bool late = false;     // The workload is older than that declaration.
  bool loading = false;  // That declaration was made while the network was being loaded.

  [[nodiscard]] auto Round() const { return std::pair(network, declaration); }
};

LargeVector<Claim> ClaimsByRound(Stream& stream, const Relations& relations) {
  LargeVector<Claim> claims;
  claims.reserve(relations.claims.size());
  for (const Retention& edge : relations.claims) {
    const LayerId layer = RowOf<Layer>(stream, edge.head, Kind::kLayer);
    if (!layer) continue;
    const NetworkGuids& network = relations.networks.at(stream[edge.head].owner);
    const std::vector<Guid>& declared = network.declarations;
    const auto round = static_cast<std::uint32_t>(
        std::upper_bound(declared.begin(), declared.end(), edge.link) - declared.begin());
    claims.push_back({stream.model.layers[layer].network, round, layer,
                      RowOf<Workload>(stream, edge.tail, Kind::kWorkload), edge.packet,
                      round > 0 && stream[edge.tail].guid < declared[round - 1],
                      round == 1 && network.declared_on_loading});
  }
  StableSort(claims, [](const Claim& a, const Claim& b) { return a.Round() < b.Round(); });
  return claims;
}

// Lists each id once, in the order in which they first come.
template <typename Row>
struct DistinctIds {
  void Add(Id<Row> id) {
    if (seen.Insert(id.index, Id<Row>(ids.size())).index == ids.size()) ids.push_back(id);
  }
  GuidMap<Id<Row>> seen;
  std::vector<Id<Row>> ids;
};

class ClaimResolver {
 public:
  ClaimResolver(Stream& stream, std::size_t first_workload)
      : stream_(stream),
        model_(stream.model),
        first_(first_workload),
        states_(model_.workloads.size() - first_workload) {}

  void Settle(std::span<const Claim> round) {
    FindContests(round);
    DistinctIds<Workload> workloads;
    DistinctIds<Layer> layers;
    std::size_t contests = 0;
    for (const Claim& claim : round) {
      if (!StateOf(claim.workload).contested) {
        Award(claim, claim.workload, claim.layer);
        continue;
      }
      workloads.Add(claim.workload);
      layers.Add(claim.layer);
      ++contests;
    }
    // Lost claims disturb the order of the workloads, but their GUIDs have it too.
    const std::size_t count = workloads.ids.size();
    if (contests != count * count) std::sort(workloads.ids.begin(), workloads.ids.end());

    // A late start involves all layers but the input and the output, and follows the loading.
    const Claim& first = round.front();
    if (first.loading && layers.ids.size() + 2 < model_.networks[first.network].layers.size()) {
      for (const WorkloadId id : workloads.ids) Disown(first, id);
      return;
    }
    const bool pairs_up = count == layers.ids.size() && CoverInnerLayers(first, layers);
    bool all_owned = true;
    for (std::size_t n = 0; n < count; ++n) {
      if (pairs_up) Award(first, workloads.ids[n], layers.ids[n]);
      all_owned = all_owned && model_.workloads[workloads.ids[n]].layer;
    }
    if (all_owned) return;
    stream_.Note(
        Problem::kUnknownAttribution, first.packet,
        fmt::format("the declaration has {} for {}", FormatCount(layers.ids.size(), "layer"),
                    FormatCount(count, "workload")));
  }

  void Close() {
    for (const WorkloadId id : disowned_) model_.workloads[id].layer = {};
  }

 private:
  struct ClaimState {
    LayerId claimant;
    bool contested = false;
  };

  ClaimState& StateOf(WorkloadId id) { return states_[id.index - first_]; }

  // If a layer's claims were all lost, equal counts are chance, and would shift the layers after
  // it.
  bool CoverInnerLayers(const Claim& claim, const DistinctIds<Layer>& layers) {
    const std::vector<LayerId>& all = model_.networks[claim.network].layers;
    if (layers.ids.empty() || !IsFromArmnn(stream_)) return true;
    const LayerId last = *std::max_element(layers.ids.begin(), layers.ids.end());
    return std::all_of(all.begin(), all.end(), [&](LayerId layer) {
      return layer > last || model_.layers[layer].is_endpoint ||
             layers.seen.Find(layer.index) != nullptr;
    });
  }

  void FindContests(std::span<const Claim> round) {
    for (const Claim& claim : round) StateOf(claim.workload) = {claim.layer};
    // Where a late declaration is partly lost, the one layer that is left claims without a rival.
    std::set<LayerId> claim_several;  // The layers that claim several late workloads.
    GuidMap<WorkloadId> late_claims;
    for (const Claim& claim : round) {
      StateOf(claim.workload).contested |= StateOf(claim.workload).claimant != claim.layer;
      if (claim.late && late_claims.Insert(claim.layer.index, claim.workload) != claim.workload) {
        claim_several.insert(claim.layer);
      }
    }
    if (claim_several.empty()) return;
    for (const Claim& claim : round) {
      // An input or an output gets a workload for each inference, from the application's thread.
      // That may draw its GUID just before the declaration begins, and its link just after.
      const bool races = claim.late && model_.layers[claim.layer].is_endpoint &&
                         !claim_several.contains(claim.layer);
      StateOf(claim.workload).contested |= claim.late && !races;
    }
  }

  void Award(const Claim& claim, WorkloadId id, LayerId layer) {
    Workload& workload = model_.workloads[id];
    if (!workload.layer) workload.layer = layer;
    if (model_.layers[workload.layer].network != claim.network) Disown(claim, id);
  }

  void Disown(const Claim& claim, WorkloadId id) {
    stream_.Note(Problem::kConflictingOwners, claim.packet,
                 NameWithGuid(Kind::kWorkload, model_.workloads[id].id));
    disowned_.push_back(id);
  }

  Stream& stream_;
  Model& model_;
  std::size_t first_;
  LargeVector<ClaimState> states_;
  std::vector<WorkloadId> disowned_;
};

}  // namespace

void AddWorkloads(Stream& stream, Relations& relations) {
  Model& model = stream.model;
  const std::size_t first = model.workloads.size();
  const LargeVector<NodeId>& nodes = relations.NodesOf(Kind::kWorkload);
  FillFreshRoom({MakeRoom(model.workloads, nodes.size())}, [&] {
    for (const NodeId id : nodes) {
      Node& node = stream[id];
      node.row = model.workloads.Add({node.guid, {}, node.backend}).index;
    }
  });

  ClaimResolver resolver(stream, first);
  const LargeVector<Claim> claims = ClaimsByRound(stream, relations);
  relations.claims.clear();
  for (auto begin = claims.begin(); begin != claims.end();) {
    const auto end = std::find_if(begin, claims.end(),
                                  [&](const Claim& c) { return c.Round() != begin->Round(); });
    resolver.Settle({begin, end});
    begin = end;
  }
  resolver.Close();

  // The last workload decides. Inputs and outputs have one for each inference.
  GuidMap<bool> decided;
  for (std::size_t row = model.workloads.size(); row-- > first;) {
    const Workload& workload = model.workloads[row];
    if (!workload.layer || !workload.backend || decided.Find(workload.layer.index) != nullptr)
      continue;
    decided.Insert(workload.layer.index, true);
    model.layers[workload.layer].backend = model.text[workload.backend];
  }
}

}  // namespace inferlap::timeline
