// The steps from a stream's records to rows of the model, in the order in which they run.
#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "import/armnn/timeline/stream.hpp"
#include "inferlap/decoder/limits.hpp"
#include "support/sorting.hpp"

namespace inferlap::timeline {

// What the links say beyond what fits in a Node. Each list is in the order of the links' GUIDs,
// which is the order in which the runtime made them.
struct Relations {
  std::vector<NodeId> layers;          // In the order in which networks claim them, with repeats.
  std::vector<Retention> connections;  // From layer to layer.
  LargeVector<Retention> claims;       // From layer to workload.
  std::map<NodeId, NetworkGuids> networks;
  std::vector<std::pair<NodeId, Property>> properties;
  // The workloads that Arm NN makes for outputs that are not copied, and never declares.
  // They are sorted.
  std::vector<Guid> output_syncs;
  std::set<NodeId> untimed_networks;  // Those that ran asynchronously.

  // The nodes of one kind, in the order of their GUIDs.
  LargeVector<NodeId>& NodesOf(Kind kind) { return by_kind.at(static_cast<std::size_t>(kind)); }
  std::array<LargeVector<NodeId>, kKindCount> by_kind;
};

// Rewrites links without an attribute, as sent up to 20.05, into the current dialect.
void ModerniseLinks(Stream& stream);

// Gives each node its kind, names, owners and times.
Relations InterpretLinks(Stream& stream);

// Adds networks, layers and their connections.
void AddStructure(Stream& stream, Relations& relations, const Limits& limits);

// Adds workloads, each under the one layer that it belongs to.
void AddWorkloads(Stream& stream, Relations& relations);

// Adds inferences, and completes the rows of their executions.
void AddInferences(Stream& stream, Relations& relations);

// Puts each network's layers in the order in which they run.
void OrderLayers(Model& model, std::size_t first_network, std::size_t first_execution);

// Adds entities of other types, and events that start and end nothing.
void AddOthers(Stream& stream, Relations& relations);

// Notes the GUIDs that never appear, and gives each network its losses.
void NoteLosses(Stream& stream, Relations& relations);

// The steps share the functions below.

// Whether Arm NN itself wrote the stream. Another producer need not have its habits.
inline bool IsFromArmnn(const Stream& stream) {
  return stream.model.processes[stream.process].runtime.starts_with("Arm NN");
}

// Names an entity in a message, as in "layer with GUID 7".
std::string NameWithGuid(Kind kind, Guid guid);
// The facts' span, or as much of it as can be believed. Notes the rest as problems.
Span CheckedSpan(const Stream& stream, const Facts& facts, Kind kind);

// The row that a node of the kind that `Row` stands for was given; none for any other node.
template <typename Row>
Id<Row> RowOf(const Stream& stream, NodeId id, Kind kind) {
  if (!id || stream.nodes[id.index].kind != kind) return {};
  return Id<Row>(stream.nodes[id.index].row);
}

}  // namespace inferlap::timeline
