// Inferences and executions: their rows, their order, and whether their times can be believed.
#include <fmt/format.h>

#include <map>
#include <tuple>

#include "import/armnn/timeline/steps.hpp"

namespace inferlap::timeline {
namespace {

// The order of the model's executions.
constexpr auto kPrecedes = [](const Execution& a, const Execution& b) {
  if (a.inference != b.inference) return a.inference.index < b.inference.index;
  return a.span.start != b.span.start ? a.span.start < b.span.start : a.id < b.id;
};

// What an execution belongs to, as nodes.
struct Owners {
  NodeId inference;
  NodeId workload;
  std::uint32_t packet = 0;  // In which the execution first appeared.
  bool conflict = false;     // Two links named different owners, and neither is believed.
};

class InferenceAdder {
 public:
  InferenceAdder(Stream& stream, Relations& relations)
      : stream_(stream),
        relations_(relations),
        model_(stream.model),
        first_inference_(model_.inferences.size()),
        first_execution_(stream.executions.First()) {}

  void Run() {
    FindUntimedNetworks(relations_.NodesOf(Kind::kInference));
    AddInferenceRows(relations_.NodesOf(Kind::kInference));
    DropEngulfingInferences();
    for (const NodeId id : relations_.NodesOf(Kind::kExecution)) {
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

  void Note(Problem problem, const Node& inference, std::string_view more = {}) {
    stream_.Note(problem, inference.packet,
                 NameWithGuid(Kind::kInference, inference.guid).append(more));
  }
  void Note(Problem problem, const Execution& row, Owners owners, std::string_view more = {}) {
    stream_.Note(problem, owners.packet, NameWithGuid(Kind::kExecution, row.id).append(more));
  }

  // An asynchronous run stamps an inference's end straight after its start, before any work.
  // Another thread may draw a GUID between the two, so a network counts as untimed if most of its
  // inferences look like that.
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
      relations_.untimed_networks.insert(network);
      stream_.Note(Problem::kUntimedInferences, stream_[nodes.front()].packet,
                   "Arm NN does not time asynchronous runs (ExecuteNetwork -P)");
    }
  }

  void AddInferenceRows(std::span<const NodeId> nodes) {
    // An inference whose start is lost stays behind the one whose GUID was drawn before its own.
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
    FillFreshRoom({MakeRoom(model_.inferences, order.size())}, [&] {
      for (const Place& place : order) AddInferenceRow(stream_[nodes[place.position]]);
    });
  }

  void AddInferenceRow(Node& node) {
    if (node.doubled_subject) Note(Problem::kConflictingOwners, node);
    const NetworkId network = RowOf<Network>(stream_, node.Subject(), Kind::kNetwork);
    Span span = CheckedSpan(stream_, node, Kind::kInference);
    if (relations_.untimed_networks.contains(node.subject)) span.duration = kNoTime;
    if (network && span.Finished() && Holds(span, stream_[node.Subject()].start)) {
      Note(Problem::kImplausibleTimes, node, " starts before its network");
      span = {};
    }
    node.row = model_.inferences.Add({node.guid, span, network, node.thread}).index;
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
      Note(Problem::kImplausibleTimes, stream_[stream_.node_ids.Find(before->id)],
           " holds another on its own thread");
      before->span = {};
    }
  }

  void AddExecutions() {
    stream_.executions.Settle([&](const WholeExecutions& whole) { return AttachSoundRows(whole); });
    stream_.executions.Finish([&](const WholeExecutions& whole) { AttachOtherRows(whole); },
                              [&](Execution& row, const Facts& facts) { FillRow(row, facts); });
  }

  void FillRow(Execution& row, const Facts& facts) {
    // An asynchronous run sends its executions only as far as they fill a packet.
    const bool never_ends = facts.end == kNoTime && !relations_.untimed_networks.empty();
    row.id = facts.guid;
    row.span = never_ends ? Span{facts.start} : CheckedSpan(stream_, facts, Kind::kExecution);
    row.thread = facts.thread;
    Attach(row, {facts.Owner(), facts.Subject(), facts.packet,
                 facts.doubled_owner || facts.doubled_subject});
    CheckOrder({&row, 1});
  }

  // Gives its owners to each row about which there is nothing to note, as Attach would. That is
  // nearly every row of a long capture. It says whether all the rows are such, and are in order.
  [[nodiscard]] bool AttachSoundRows(const WholeExecutions& whole) const {
    const InferenceId id = RowOf<Inference>(stream_, whole.inference, Kind::kInference);
    const Inference inference = id ? model_.inferences[id] : Inference();
    if (!inference.network || !inference.span.Finished()) return false;
    bool settled = true;
    Nanos last_start = inference.span.start;
    for (std::size_t i = 0; i < whole.rows.size(); ++i) {
      Execution& row = whole.rows[i];
      const WorkloadId workload = RowOf<Workload>(stream_, whole.workloads[i], Kind::kWorkload);
      const LayerId layer = workload ? model_.workloads[workload].layer : LayerId();
      if (layer && model_.layers[layer].network == inference.network &&
          LiesInside(row.span, inference.span)) [[likely]] {
        row.workload = workload;
        row.layer = layer;
        row.inference = id;
      }
      settled = settled && row.inference && last_start <= row.span.start;
      last_start = row.span.start;
    }
    return settled;
  }

  // It avoids reading the rows, which have left the processor's cache.
  void CountSettledRows(const WholeExecutions& whole) {
    const InferenceId id = RowOf<Inference>(stream_, whole.inference, Kind::kInference);
    model_.inferences[id].execution_count += static_cast<std::uint32_t>(whole.rows.size());
    if (!whole.follows || !last_settled_ || id.index < last_settled_.index) {
      CheckOrder(whole.rows.first(1));
    }
    last_settled_ = id;
  }

  void AttachOtherRows(const WholeExecutions& whole) {
    if (whole.settled) return CountSettledRows(whole);
    for (std::size_t i = 0; i < whole.rows.size(); ++i) {
      Execution& row = whole.rows[i];
      if (row.inference) {
        ++model_.inferences[row.inference].execution_count;
      } else {
        Attach(row, {whole.inference, whole.workloads[i], whole.packet});
      }
    }
    CheckOrder(whole.rows);
  }

  static bool LiesInside(const Span& inner, const Span& outer) {
    return inner.start >= outer.start && inner.End() <= outer.End();
  }

  // The rows have just been completed, so this spares a pass over the whole table.
  void CheckOrder(std::span<const Execution> rows) {
    const bool has_previous = rows.data() != &model_.executions[first_execution_];
    const Execution* const from = has_previous ? rows.data() - 1 : rows.data();
    in_order_ = in_order_ && std::is_sorted(from, rows.data() + rows.size(), kPrecedes);
    last_settled_ = {};
  }

  [[gnu::noinline]] void Attach(Execution& row, Owners owners) {
    row.workload = RowOf<Workload>(stream_, owners.workload, Kind::kWorkload);
    row.layer = row.workload ? model_.workloads[row.workload].layer : LayerId();
    row.inference = RowOf<Inference>(stream_, owners.inference, Kind::kInference);
    if (!row.layer) GiveToOutput(row);
    const bool has_wrong_owner =
        !row.inference && owners.inference && stream_[owners.inference].type;
    if (owners.conflict || has_wrong_owner) {
      Note(Problem::kConflictingOwners, row, owners);
    } else if (!row.layer && row.span.Finished()) {
      Note(Problem::kUnknownAttribution, row, owners);
    }
    if (row.inference) AddToInference(row, owners);
  }

  // The outputs that are not copied have no workload of their own, and are synchronised in turn.
  void GiveToOutput(Execution& row) {
    const std::vector<Guid>& syncs = relations_.output_syncs;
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

  // Gives all the outputs if each of them was copied in some inference.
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

  void AddToInference(Execution& row, Owners owners) {
    Inference& inference = model_.inferences[row.inference];
    const NetworkId network = row.layer ? model_.layers[row.layer].network : inference.network;
    if (!inference.network && !stream_[owners.inference].doubled_subject) {
      inference.network = network;
    }
    if (inference.network && network != inference.network) {
      Note(Problem::kConflictingOwners, row, owners, " has owners in two networks");
      row.layer = {};
      row.workload = {};
    }
    ++inference.execution_count;
    const Span& outer = inference.span;
    if (!row.span.Finished()) return;
    if (!outer.Finished()) {
      if (!HoldsAnotherInference(row, inference)) return;
      Note(Problem::kImplausibleTimes, row, owners, " holds an inference");
      row.span = {};
      return;
    }
    if (!LiesInside(row.span, outer)) {
      Note(Problem::kImplausibleTimes, row, owners, " lies outside its inference");
      if (row.span.duration > outer.duration) row.span = {};
    }
  }

  // This is the only check that is left for an execution whose own inference has no duration.
  bool HoldsAnotherInference(const Execution& execution, const Inference& own) {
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

  // Brings the executions of each inference together. Those that have no inference come last.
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
      SortIfNeeded(rows.subspan(starts[group], end - starts[group]), kPrecedes);
    }
  }

  struct Outputs {
    std::vector<LayerId> layers;
    InferenceId inference;  // `next` of the layers have been synchronised in this one.
    std::size_t next = 0;
  };

  Stream& stream_;
  Relations& relations_;
  Model& model_;
  std::map<NetworkId, Outputs> outputs_;
  std::size_t first_inference_;
  std::size_t first_execution_;
  bool in_order_ = true;
  InferenceId last_settled_;  // Of the row before, if that was settled.
  using Start = std::tuple<NetworkId, ThreadId, Nanos>;
  std::vector<Start> starts_;  // Of the finished inferences, once they are needed.
};

}  // namespace

Span CheckedSpan(const Stream& stream, const Facts& facts, Kind kind) {
  const auto refuse = [&](Problem problem) {
    stream.Note(problem, facts.packet, NameWithGuid(kind, facts.guid));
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

void AddInferences(Stream& stream, Relations& relations) {
  InferenceAdder(stream, relations).Run();
}

}  // namespace inferlap::timeline
