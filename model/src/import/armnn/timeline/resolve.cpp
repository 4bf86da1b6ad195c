#include "import/armnn/timeline/resolve.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>
#include <tuple>

#include "import/armnn/timeline/steps.hpp"

namespace inferlap::timeline {
namespace {

// A stream that ends while a network is being declared leaves no gap and no open span. But a whole
// network ends in outputs, which get a workload only when it runs.
void NoteHalfDeclaredNetwork(Stream& stream, Relations& relations, std::size_t first_workload) {
  const LargeVector<NodeId>& networks = relations.NodesOf(Kind::kNetwork);
  if (networks.empty()) return;
  const Model& model = stream.model;
  const Node& node = stream[networks.back()];
  const Network& network = model.networks[node.row];
  const auto follows = [&](const Execution& execution) { return execution.id > node.guid; };
  const std::span executions = std::span(model.executions).subspan(stream.executions.First());
  if (!network.inferences.empty() || node.end != kNoTime ||
      std::any_of(executions.begin(), executions.end(), follows)) {
    return;
  }
  std::set<LayerId> feeders;
  for (const LayerId id : network.layers) {
    feeders.insert(model.layers[id].inputs.begin(), model.layers[id].inputs.end());
  }
  const auto is_dead_end = [&](const Workload& workload) {
    return workload.layer && model.layers[workload.layer].network == NetworkId(node.row) &&
           !feeders.contains(workload.layer);
  };
  const std::span workloads = std::span(model.workloads).subspan(first_workload);
  if (feeders.empty() || std::none_of(workloads.begin(), workloads.end(), is_dead_end)) return;
  stream.Note(Problem::kUnfinished, node.packet,
              "the loading or the first inference of the " + NameWithGuid(node.kind, node.guid));
}

// The size of each table before the stream's rows were added.
struct FirstRows {
  FirstRows(const Model& model, std::size_t first_execution)
      : network(model.networks.size()),
        workload(model.workloads.size()),
        inference(model.inferences.size()),
        execution(first_execution),
        other(model.others.size()),
        instant(model.instants.size()) {}
  std::size_t network, workload, inference, execution, other, instant;
};

// The stream numbered its threads as they came. The model lists them by id, after earlier streams'.
void AddThreads(Stream& stream, const FirstRows& firsts) {
  Model& model = stream.model;
  std::vector<std::uint32_t> order(stream.thread_ids.size());
  std::iota(order.begin(), order.end(), 0);
  SortIfNeeded(order, [&](auto a, auto b) { return stream.thread_ids[a] < stream.thread_ids[b]; });
  std::vector<ThreadId> ids(order.size());
  bool moved = false;
  for (const std::uint32_t arrival : order) {
    ids[arrival] = model.threads.Add({stream.process, stream.thread_ids[arrival]});
    moved = moved || ids[arrival].index != arrival;
  }
  if (!moved) return;
  const auto renumber = [&](auto& table, std::size_t first) {
    for (auto& row : std::span(table).subspan(first)) {
      if (row.thread) row.thread = ids[row.thread.index];
    }
  };
  renumber(model.inferences, firsts.inference);
  renumber(model.executions, firsts.execution);
  renumber(model.others, firsts.other);
  renumber(model.instants, firsts.instant);
}

}  // namespace

void Resolve(Stream& stream, const Limits& limits, bool guids_count_up) {
  Model& model = stream.model;
  const FirstRows firsts(model, stream.executions.First());
  stream.Close();
  SortUnique(stream.links, [](const LooseLink& link) {
    return std::tie(link.guid, link.kind, link.head, link.tail, link.attribute);
  });
  ModerniseLinks(stream);
  Relations relations = InterpretLinks(stream);
  AddStructure(stream, relations, limits);
  AddWorkloads(stream, relations);
  AddInferences(stream, relations);
  OrderLayers(model, firsts.network, firsts.execution);
  AddOthers(stream, relations);
  AddThreads(stream, firsts);
  SortIfNeeded(std::span(model.instants).subspan(firsts.instant),
               [](const Instant& a, const Instant& b) {
                 return std::tie(a.time, a.id, a.entity) < std::tie(b.time, b.id, b.entity);
               });
  if (!guids_count_up) return;
  NoteLosses(stream, relations);
  NoteHalfDeclaredNetwork(stream, relations, firsts.workload);
}

}  // namespace inferlap::timeline
