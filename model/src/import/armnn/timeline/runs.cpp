// Inferences and executions: their rows, their order, and whether their times can be believed.
#include <fmt/format.h>

#include <map>
#include <tuple>

#include "import/armnn/timeline/graph.hpp"

namespace inferlap::timeline {
namespace {

class RunAdder {
 public:
  RunAdder(Stream& stream, Graph& graph)
      : stream_(stream),
        graph_(graph),
        model_(stream.model),
        first_inference_(model_.inferences.size()),
        first_execution_(stream.executions.First()) {}

  void Run() {
    FindUntimedNetworks(graph_.NodesOf(Kind::kInference));
    AddInferences(graph_.NodesOf(Kind::kInference));
    DropEngulfingInferences();
    for (const NodeId id : graph_.NodesOf(Kind::kExecution)) {
      stream_.executions.AddPart(stream_[id]);
    }
    stream_.executions.Sort();
    AddExecutions();
    GroupExecutions();
    for (Inference& inference : Inferences()) {
      if (!inference.network) continue;
      std::vector<InferenceId>& ids = model_.networks[inference.network].inferences;
      inference.number = static_cast<std::uint32_t>(ids.size());
      ids.push_back(model_.inferences.IdOf(inference));
    }
  }

 private:
  std::span<Inference> Inferences() {
    return std::span(model_.inferences).subspan(first_inference_);
  }

  void Note(Problem problem, const Facts& facts, Kind kind, std::string_view more = {}) {
    Note(problem, facts.packet, facts.guid, kind, more);
  }
  // It takes no Facts, so that they can stay in registers in the loop over executions.
  [[gnu::noinline]] void Note(Problem problem, std::uint32_t packet, Guid guid, Kind kind,
                              std::string_view more) {
    stream_.Note(problem, packet, Mention(kind, guid).append(more));
  }

  // An asynchronous run stamps an inference's end straight after its start, before any work.
  // Another thread may draw a GUID between the two, so most of a network's inferences decide for
  // all.
  void FindUntimedNetworks(std::span<const NodeId> nodes) {
    const auto ends_at_once = [&](NodeId id) {
      return stream_[id].start_event != 0 && stream_[id].end_event == stream_[id].start_event + 2;
    };
    if (!IsFromArmnn(stream_) || std::none_of(nodes.begin(), nodes.end(), ends_at_once)) return;
    std::map<NodeId, std::int64_t> votes;
    for (const NodeId id : nodes) votes[stream_[id].subject] += ends_at_once(id) ? 1 : -1;
    // Another writer may send the two together as well, but its times enclose the work.
    stream_.executions.ForEachPart([&](const Facts& execution) {
      if (!execution.owner || execution.start == kNoTime) return;
      const Node& inference = stream_[execution.owner];
      if (inference.start <= execution.start && execution.start < inference.end)
        votes.erase(inference.subject);
    });
    for (const auto& [network, vote] : votes) {
      if (!network || vote < 0) continue;
      graph_.untimed_networks.insert(network);
      stream_.Note(Problem::kUntimedInferences, stream_[nodes.front()].packet,
                   "Arm NN does not time asynchronous runs (ExecuteNetwork -P)");
    }
  }

  void AddInferences(std::span<const NodeId> nodes) {
    // One whose start is lost stays behind the one whose GUID was drawn before it.
    struct Place {
      Nanos start;
      std::uint32_t position;
    };
    LargeVector<Place> order;
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
      const Node& node = stream_[nodes[i]];
      const bool placed = node.start != kNoTime && !node.doubled_time;
      order.push_back({placed || order.empty() ? node.start : order.back().start, i});
    }
    SortIfNeeded(order, [](const Place& a, const Place& b) {
      return std::pair(a.start, a.position) < std::pair(b.start, b.position);
    });
    ReserveMore(model_.inferences, order.size());
    for (const Place& place : order) {
      Node* const node = &stream_[nodes[place.position]];
      if (node->doubled_subject) Note(Problem::kConflictingOwners, *node, Kind::kInference);
      const NetworkId network = RowOf<Network>(stream_, node->Subject(), Kind::kNetwork);
      Span span = CheckedSpan(stream_, *node, Kind::kInference);
      if (graph_.untimed_networks.contains(node->subject)) span.duration = kNoTime;
      if (network && span.Finished() && Holds(span, stream_[node->Subject()].start)) {
        Note(Problem::kImplausibleTimes, *node, Kind::kInference, " starts before its network");
        span = {};
      }
      node->row = model_.inferences.Add({node->guid, span, network, node->thread}).index;
    }
  }

  static bool Holds(const Span& span, Nanos time) { return span.start < time && time < span.End(); }

  // One thread cannot run a network inside an inference of that same network.
  void DropEngulfingInferences() {
    std::map<std::pair<NetworkId, ThreadId>, Inference*> latest;
    for (Inference& inference : Inferences()) {
      if (!inference.span.Finished() || !inference.network) continue;
      Inference* const before =
          std::exchange(latest[{inference.network, inference.thread}], &inference);
      if (before == nullptr || before->span.End() <= inference.span.End()) continue;
      Note(Problem::kImplausibleTimes, stream_[stream_.node_ids.Find(before->id)], Kind::kInference,
           " holds another on its own thread");
      before->span = {};
    }
  }

  [[gnu::flatten]] void AddExecutions() {
    stream_.executions.Finish([&](const Facts& facts, Execution& row) {
      FillRow(facts, row);
      const bool has_previous = &row != &model_.executions[first_execution_];
      if (has_previous && !Precedes((&row)[-1], row)) in_order_ = false;
    });
  }

  void FillRow(const Facts& facts, Execution& row) {
    const bool sound = facts.start != kNoTime && facts.end >= facts.start && !facts.doubled_time &&
                       !facts.absurd_time;
    row.id = facts.guid;
    row.span = sound ? Span{facts.start, facts.end - facts.start} : SpanOfUnsound(facts);
    row.workload = RowOf<Workload>(stream_, facts.Subject(), Kind::kWorkload);
    row.layer = row.workload ? model_.workloads[row.workload].layer : LayerId();
    row.inference = RowOf<Inference>(stream_, facts.Owner(), Kind::kInference);
    row.thread = facts.thread;
    if (!row.layer) [[unlikely]] {
      GiveToOutput(row);
    }
    if (facts.doubled_owner || facts.doubled_subject ||
        (facts.owner && !row.inference && stream_[facts.owner].type)) [[unlikely]] {
      Note(Problem::kConflictingOwners, facts, Kind::kExecution);
    } else if (!row.layer && row.span.Finished()) [[unlikely]] {
      Note(Problem::kUnknownAttribution, facts, Kind::kExecution);
    }
    if (row.inference) Adopt(model_.inferences[row.inference], row, facts);
  }

  // An asynchronous run sends its executions only as far as they fill a packet.
  [[gnu::noinline]] Span SpanOfUnsound(Facts facts) {
    if (facts.end == kNoTime && !graph_.untimed_networks.empty()) return {facts.start};
    return CheckedSpan(stream_, facts, Kind::kExecution);
  }

  // The outputs that are not copied have no workload of their own, and are synchronised in turn.
  [[gnu::noinline]] void GiveToOutput(Execution& row) {
    const std::vector<Guid>& syncs = graph_.output_syncs;
    if (!row.workload || !row.inference || !model_.inferences[row.inference].network) return;
    Workload& workload = model_.workloads[row.workload];
    if (!std::binary_search(syncs.begin(), syncs.end(), workload.id)) return;
    const NetworkId network = model_.inferences[row.inference].network;
    const auto [entry, is_new] = outputs_.try_emplace(network);
    Outputs& outputs = entry->second;
    if (is_new) outputs.layers = OutputsWithoutCopies(model_.networks[network]);
    if (outputs.layers.empty()) return;
    if (std::exchange(outputs.inference, row.inference) != row.inference) outputs.next = 0;
    row.layer = workload.layer = outputs.layers[outputs.next++ % outputs.layers.size()];
  }

  // All its outputs, if each was copied in some inference.
  [[nodiscard]] std::vector<LayerId> OutputsWithoutCopies(const Network& network) const {
    std::vector<LayerId> outputs;
    std::vector<LayerId> uncopied;
    for (const LayerId id : network.layers) {
      const Layer& layer = model_.layers[id];
      if (!layer.is_endpoint || layer.inputs.empty()) continue;
      outputs.push_back(id);
      if (layer.backend.empty()) uncopied.push_back(id);
    }
    return uncopied.empty() ? outputs : uncopied;
  }

  void Adopt(Inference& inference, Execution& row, const Facts& facts) {
    const NetworkId network = row.layer ? model_.layers[row.layer].network : inference.network;
    if (!inference.network && !stream_[facts.owner].doubled_subject) inference.network = network;
    if (inference.network && network != inference.network) {
      Note(Problem::kConflictingOwners, facts, Kind::kExecution, " has owners in two networks");
      row.layer = {};
      row.workload = {};
    }
    ++inference.execution_count;
    const Span& outer = inference.span;
    if (!row.span.Finished()) return;
    if (!outer.Finished()) {
      if (!HoldsAnotherInference(row, inference)) return;
      Note(Problem::kImplausibleTimes, facts, Kind::kExecution, " holds an inference");
      row.span = {};
      return;
    }
    if (row.span.start < outer.start || row.span.End() > outer.End()) [[unlikely]] {
      Note(Problem::kImplausibleTimes, facts, Kind::kExecution, " lies outside its inference");
      if (row.span.duration > outer.duration) row.span = {};
    }
  }

  // The only check that is left for an execution whose own inference has no duration.
  [[gnu::noinline]] bool HoldsAnotherInference(const Execution& execution, const Inference& own) {
    if (starts_.empty()) {
      for (const Inference& inference : Inferences()) {
        if (!inference.span.Finished()) continue;
        starts_.emplace_back(inference.network, inference.thread, inference.span.start);
      }
      starts_.emplace_back();  // It sorts last.
      std::sort(starts_.begin(), starts_.end());
    }
    const auto next = std::upper_bound(starts_.begin(), starts_.end() - 1,
                                       Start(own.network, execution.thread, execution.span.start));
    return own.network && *next < Start(own.network, execution.thread, execution.span.End());
  }

  static bool Precedes(const Execution& a, const Execution& b) {
    return std::tie(a.inference.index, a.span.start, a.id) <
           std::tie(b.inference.index, b.span.start, b.id);
  }

  // Brings the executions of each inference together. Those of none come last.
  void GroupExecutions() {
    auto next = static_cast<std::uint32_t>(first_execution_);
    std::vector<std::uint32_t> free_rows;
    for (Inference& inference : Inferences()) {
      free_rows.push_back(next);
      inference.first_execution = next;
      next += inference.execution_count;
    }
    if (in_order_) return;

    // A counting sort in place: threads interleave, but no row has far to go.
    const std::span rows(model_.executions);
    free_rows.push_back(next);
    const std::vector<std::uint32_t> starts = free_rows;
    for (std::size_t group = 0; group < starts.size(); ++group) {
      const std::size_t end = group + 1 < starts.size() ? starts[group + 1] : rows.size();
      while (free_rows[group] < end) {
        Execution& row = rows[free_rows[group]];
        const std::size_t home =
            row.inference ? row.inference.index - first_inference_ : starts.size() - 1;
        std::swap(row, rows[free_rows[home]++]);
      }
      SortIfNeeded(rows.subspan(starts[group], end - starts[group]), Precedes);
    }
  }

  struct Outputs {
    std::vector<LayerId> layers;
    InferenceId inference;  // In which `next` of them have been synchronised.
    std::size_t next = 0;
  };

  Stream& stream_;
  Graph& graph_;
  Model& model_;
  std::map<NetworkId, Outputs> outputs_;
  std::size_t first_inference_;
  std::size_t first_execution_;
  bool in_order_ = true;
  using Start = std::tuple<NetworkId, ThreadId, Nanos>;
  std::vector<Start> starts_;  // Of the finished inferences, once they are needed.
};

}  // namespace

[[gnu::noinline]] Span CheckedSpan(const Stream& stream, const Facts& facts, Kind kind) {
  const auto refuse = [&](Problem problem) {
    stream.Note(problem, facts.packet, Mention(kind, facts.guid));
    return Span();
  };
  // Only inferences and executions are sure to start and to end.
  const bool must_finish = kind == Kind::kInference || kind == Kind::kExecution;
  if (facts.absurd_time) return refuse(Problem::kImplausibleTimes);
  if (facts.doubled_time) return refuse(Problem::kConflictingTimes);
  if (facts.end == kNoTime) {
    if (must_finish) refuse(Problem::kUnfinished);
    return {facts.start};
  }
  if (facts.start == kNoTime) return must_finish ? refuse(Problem::kMissingStart) : Span();
  if (facts.end < facts.start) return refuse(Problem::kEndBeforeStart);
  return {facts.start, facts.end - facts.start};
}

void AddRuns(Stream& stream, Graph& graph) { RunAdder(stream, graph).Run(); }

}  // namespace inferlap::timeline
