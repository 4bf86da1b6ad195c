// Inferences and executions: their rows, their order, and whether their times can be believed.
#include <fmt/format.h>

#include <array>
#include <atomic>
#include <map>
#include <numeric>
#include <tuple>

#include "import/armnn/timeline/graph.hpp"

namespace inferlap::timeline {
namespace {

class RunAdder {
 public:
  explicit RunAdder(Stream& stream)
      : stream_(stream),
        model_(stream.model),
        first_inference_(model_.inferences.size()),
        first_execution_(stream.executions.First()) {}

  void Run(Graph& graph) {
    AddInferences(graph.NodesOf(Kind::kInference));
    DropEngulfingInferences();
    for (const NodeId id : graph.NodesOf(Kind::kExecution)) stream_.executions.AddPart(stream_[id]);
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

  [[gnu::noinline]] void Note(Problem problem, const Facts& facts, Kind kind,
                              std::string_view more = {}) {
    stream_.Note(problem, facts.packet, Mention(kind, facts.guid).append(more));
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

  void AddExecutions() {
    std::array<Progress, 2> halves;
    stream_.executions.FinishWholeRows([&](std::size_t half, std::span<Execution> rows) {
      FinishFaultless(rows, halves.at(half));
    });
    const std::size_t finished = halves[0].finished + halves[1].finished;
    stream_.executions.FinishTheRest(
        finished, [&](const Facts& facts, Execution& row) { FillRow(facts, row); });

    const std::span rows = std::span(model_.executions).subspan(first_execution_);
    const std::size_t middle = halves[0].finished;
    in_order_ = finished == rows.size()
                    ? halves[0].in_order && halves[1].in_order &&
                          (middle == 0 || Precedes(rows[middle - 1], rows[middle]))
                    : std::is_sorted(rows.begin(), rows.end(), Precedes);
  }

  struct alignas(64) Progress {
    std::size_t finished = 0;
    bool in_order = true;  // Only known if every row was finished.
  };

  // A short cut for the rows of which FillRow would have nothing to say. It leaves the others.
  void FinishFaultless(std::span<Execution> rows, Progress& progress) {
    for (auto row = rows.begin(); row != rows.end();) {
      const InferenceId owner = row->inference;
      const InferenceId id = RowOf<Inference>(stream_, NodeId(owner.index), Kind::kInference);
      if (!id || !model_.inferences[id].span.Finished()) {
        ++row;
        continue;
      }
      const Span outer = model_.inferences[id].span;
      const NetworkId network = model_.inferences[id].network;
      std::uint32_t count = 0;
      for (; row != rows.end() && row->inference == owner; ++row) {
        const auto workload =
            RowOf<Workload>(stream_, NodeId(row->workload.index), Kind::kWorkload);
        const LayerId layer = workload ? model_.workloads[workload].layer : LayerId();
        if (!layer || model_.layers[layer].network != network || row->span.start < outer.start ||
            row->span.End() > outer.End()) [[unlikely]] {
          continue;
        }
        row->workload = workload;
        row->layer = layer;
        row->inference = id;
        ++count;
        if (row != rows.begin() && !Precedes(row[-1], *row)) progress.in_order = false;
      }
      std::atomic_ref(model_.inferences[id].execution_count)
          .fetch_add(count, std::memory_order_relaxed);
      progress.finished += count;
    }
  }

  void FillRow(const Facts& facts, Execution& row) {
    const bool sound = facts.start != kNoTime && facts.end >= facts.start && !facts.doubled_time &&
                       !facts.absurd_time;
    row.id = facts.guid;
    row.span = sound ? Span{facts.start, facts.end - facts.start}
                     : CheckedSpan(stream_, facts, Kind::kExecution);
    row.workload = RowOf<Workload>(stream_, facts.Subject(), Kind::kWorkload);
    row.layer = row.workload ? model_.workloads[row.workload].layer : LayerId();
    row.inference = RowOf<Inference>(stream_, facts.Owner(), Kind::kInference);
    row.thread = facts.thread;
    if (facts.doubled_owner || facts.doubled_subject ||
        (facts.owner && !row.inference && stream_[facts.owner].type)) {
      Note(Problem::kConflictingOwners, facts, Kind::kExecution);
    } else if (!row.layer && row.span.Finished()) {
      Note(Problem::kUnknownAttribution, facts, Kind::kExecution);
    }
    if (row.inference) Adopt(model_.inferences[row.inference], row, facts);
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

  Stream& stream_;
  Model& model_;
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

void AddRuns(Stream& stream, Graph& graph) { RunAdder(stream).Run(graph); }

}  // namespace inferlap::timeline
