#include "trace/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "inferlap/model/averages.hpp"
#include "row_index.hpp"
#include "trace/flows.hpp"
#include "trace/kinds.hpp"
#include "trace/lanes.hpp"

namespace inferlap::trace {
namespace {

// An execution or an overhead, on its way to its thread's tracks.
struct Work {
  Span span;
  ThreadId thread;
  InferenceId inference;
  std::uint32_t kind = 0;
  const Execution* execution = nullptr;  // Null for an overhead.

  [[nodiscard]] Role ItsRole() const { return execution ? Role::kLayer : Role::kOverhead; }
};

// The rows that have a start, in its order.
template <typename Row>
std::vector<const Row*> ByStart(const std::vector<Row>& rows) {
  std::vector<const Row*> started;
  for (const Row& row : rows) {
    if (row.span.Started()) started.push_back(&row);
  }
  const auto start = [](const Row* row) { return row->span.start; };
  if (!std::ranges::is_sorted(started, {}, start)) std::ranges::stable_sort(started, {}, start);
  return started;
}

class Layout {
 public:
  Layout(const Model& model, bool of_averages, const LayoutOptions& options, Sink& sink)
      : model_(model),
        of_averages_(of_averages),
        options_(options),
        sink_(sink),
        origin_(model.Origin()),
        kinds_(model, of_averages, sink),
        flows_(model, options) {}

  void Run() {
    DeclareProcessesAndThreads();
    AddInferences();
    AddStrays();
    AddLosses();
    AddKernels();
    AddOthers();
    for (const Counter& counter : model_.counters) {
      sink_.OnCounter(pids_[counter.process], counter, origin_);
    }
  }

 private:
  void DeclareProcessesAndThreads() {
    for (const Process& process : model_.processes)
      pids_.Add(numbers_.Claim(process.pid).value_or(0));
    std::vector<std::uint32_t> tids;
    std::set<ProcessId> with_main;
    for (const Thread& thread : model_.threads) {
      // A main thread has its process's id. In a trace of several programs, two threads may.
      const bool main = thread.id && *thread.id == pids_[thread.process] &&
                        with_main.insert(thread.process).second;
      tids.push_back(main ? pids_[thread.process] : numbers_.Claim(thread.id).value_or(0));
    }
    for (const Process& process : model_.processes) {
      std::uint32_t& pid = pids_[model_.processes.IdOf(process)];
      std::string name = process.name.empty() ? model_.name : process.name;
      if (!process.runtime.empty()) name += fmt::format(" ({})", process.runtime);
      if (pid == 0 && process.pid) name += fmt::format(", pid {}", *process.pid);
      if (pid == 0) pid = numbers_.Fresh();
      sink_.OnProcess(pid, name);
    }
    const char* const unnamed = of_averages_ ? "mean inference (placed)" : "inferences";
    for (const Thread& thread : model_.threads) {
      const std::string name = thread.id ? fmt::format("thread {}", *thread.id) : unnamed;
      threads_.emplace_back(
          sink_, numbers_,
          Track{pids_[thread.process], tids[threads_.size()], thread.process, name});
    }
  }

  Lanes& LanesNamed(ProcessId process, const std::string& name) {
    return named_
        .try_emplace({process, name}, sink_, numbers_, Track{pids_[process], 0, process, name})
        .first->second;
  }

  Lanes& LanesOf(ThreadId thread) {
    return thread ? threads_[thread.index] : LanesNamed(ProcessId(0), "inferences");
  }

  [[nodiscard]] Extent ExtentOf(const Span& span) const {
    if (span.Finished()) return {span.start, span.End()};
    return {span.start, options_.unfinished_lasts_forever ? kForever : span.start};
  }

  [[nodiscard]] Extent ExtentOf(const Inference& inference) const {
    Extent extent = ExtentOf(inference.span);
    if (inference.span.Finished()) return extent;
    for (const Execution& execution : model_.ExecutionsOf(inference)) {
      if (execution.span.Started()) extent.end = std::max(extent.end, ExtentOf(execution.span).end);
    }
    return extent;
  }

  [[nodiscard]] Slice SliceOf(std::uint32_t tid, std::uint32_t kind, const Span& span) const {
    return {tid, kind, span.start - origin_, span.duration};
  }

  [[nodiscard]] InferenceDetail DetailOf(InferenceId inference) const {
    return options_.thinning ? options_.thinning->details[inference] : InferenceDetail::kFull;
  }

  // Whether thinning keeps a span of that inference, or the next of those that have none.
  bool Keeps(InferenceId inference) {
    if (inference) return DetailOf(inference) == InferenceDetail::kFull;
    return options_.thinning == nullptr || ++loose_ % options_.thinning->loose_stride == 0;
  }

  void AddInferences() {
    const RowIndex overheads(model_.inferences, model_.overheads, &Overhead::inference);
    std::map<ThreadId, const Inference*> last_on_thread;
    for (const Inference& inference : model_.inferences)
      last_on_thread[inference.thread] = &inference;

    for (const Inference& inference : model_.inferences) {
      const InferenceId id = model_.inferences.IdOf(inference);
      nest_.Close();
      if (inference.span.Started() && DetailOf(id) != InferenceDetail::kNone) {
        const Extent extent = ExtentOf(inference);
        // One that never ends would swallow all that follows it on its track.
        const bool blocks =
            extent.end == kForever && last_on_thread[inference.thread] != &inference;
        Lanes& lanes = LanesOf(inference.thread);
        const std::uint32_t tid = blocks ? lanes.PlaceAside(extent) : lanes.Place(extent);
        nest_.Begin(inference.thread, tid, Role::kInference, extent);
        Slice slice = SliceOf(tid, kinds_.OfInference(inference.network), inference.span);
        slice.inference_number = inference.number;
        slice.inference = id;
        sink_.OnSlice(slice);
      }
      if (Keeps(id)) AddChildren(inference, overheads[id]);
    }
  }

  // Merges executions and overheads, which are each by start.
  void AddChildren(const Inference& inference, std::span<const std::uint32_t> overheads) {
    const auto add_overheads_before = [&](const Span& next) {
      for (; !overheads.empty(); overheads = overheads.subspan(1)) {
        const Overhead& overhead = model_.overheads[overheads.front()];
        const Span& span = overhead.span;
        if (span.start > next.start || (span.start == next.start && overhead.execution)) return;
        if (!span.Started()) continue;
        const Work work{span, inference.thread, overhead.inference, kinds_.OfOverhead(overhead)};
        if (!AddInside(work, false)) strays_.push_back(work);
      }
    };
    const std::span<const Execution> executions = model_.ExecutionsOf(inference);
    flows_.Connect(inference);
    for (const Execution& execution : executions) {
      if (!execution.span.Started()) continue;
      add_overheads_before(execution.span);
      const Work work = WorkOf(execution);
      if (!AddInside(work, &execution == &executions.back())) strays_.push_back(work);
    }
    add_overheads_before({kForever});
  }

  Work WorkOf(const Execution& execution) {
    return {execution.span, execution.thread, execution.inference,
            kinds_.OfExecution(execution.layer), &execution};
  }

  // Fails unless it nests in what is open.
  bool AddInside(const Work& work, bool is_last) {
    const Extent extent = ExtentOf(work.span);
    if (extent.end == kForever && !is_last) return false;
    const std::optional<std::uint32_t> depth = nest_.Admit(work.thread, work.ItsRole(), extent);
    if (depth) Add(work, nest_.Tid(), *depth);
    return depth.has_value();
  }

  void Add(const Work& work, std::uint32_t tid, std::uint32_t depth) {
    Slice slice = SliceOf(tid, work.kind, work.span);
    slice.depth = depth;
    slice.inference = work.inference;
    if (work.execution != nullptr && flows_.AreWanted()) flows_.Attach(*work.execution, slice);
    sink_.OnSlice(slice);
  }

  // Work outside any inference's slice. A pool's thread serves several inferences by turns, so this
  // is placed only when all of it is known.
  void AddStrays() {
    for (const Execution& execution : model_.executions) {
      if (execution.inference || !execution.span.Started() || !Keeps({})) continue;
      strays_.push_back(WorkOf(execution));
    }
    std::ranges::stable_sort(strays_, {}, [](const Work& work) {
      return std::tuple(work.thread.index, work.span.start);
    });
    nest_.Close();
    for (const Work& work : strays_) {
      if (AddInside(work, false)) continue;
      const Extent extent = ExtentOf(work.span);
      if (extent.end == kForever) {
        Add(work, LanesOf(work.thread).PlaceAside(extent), 0);
      } else {
        nest_.Begin(work.thread, LanesOf(work.thread).Place(extent), work.ItsRole(), extent);
        Add(work, nest_.Tid(), 0);
      }
    }
  }

  // Tells a network's own tracks from those of the others.
  [[nodiscard]] std::string Qualified(const std::string& name, const Network& network) const {
    return model_.networks.size() > 1 ? name + ", " + DisplayName(model_, network) : name;
  }

  void AddLosses() {
    for (const Network& network : model_.networks) {
      for (const Loss& loss : network.losses) {
        if (!loss.span.Finished() || loss.span.start < origin_) continue;
        Lanes& lanes = LanesNamed(network.process, Qualified("lost records", network));
        const std::uint32_t tid = lanes.Place(ExtentOf(loss.span));
        sink_.OnSlice(SliceOf(tid, kinds_.OfLoss(network, loss), loss.span));
      }
    }
  }

  void AddKernels() {
    Table<Lanes*, Kernel> lanes;
    for (const Kernel& kernel : model_.kernels) {
      const Network& network = model_.networks[model_.layers[kernel.layer].network];
      const char* const placed = kernel.on_gpu ? "GPU kernels (placed)" : "CPU kernels (placed)";
      lanes.Add(&LanesNamed(network.process,
                            kernel.stream.empty() ? Qualified(placed, network) : kernel.stream));
    }
    for (const KernelRun* run : ByStart(model_.kernel_runs)) {
      const Execution execution = run->execution ? model_.executions[run->execution] : Execution();
      if (!Keeps(execution.inference)) continue;
      const std::uint32_t tid = lanes[run->kernel]->Place(ExtentOf(run->span));
      Slice slice = SliceOf(tid, kinds_.OfKernel(run->kernel), run->span);
      slice.inference = execution.inference;
      if (execution.span.Started()) slice.queued_at = execution.span.start - origin_;
      flows_.Attach(*run, slice);
      sink_.OnSlice(slice);
    }
  }

  void AddOthers() {
    for (const OtherEntity* other : ByStart(model_.others)) {
      if (!Keeps({})) continue;
      const std::string_view family = model_.text[other->type ? other->type : other->name];
      Lanes& lanes = LanesNamed(other->process, std::string(family.empty() ? "entities" : family));
      const std::uint32_t tid = lanes.Place(ExtentOf(other->span));
      sink_.OnSlice(SliceOf(tid, kinds_.OfOther(*other), other->span));
    }
    std::vector<const Instant*> instants;
    for (const Instant& instant : model_.instants) {
      if (Keeps({})) instants.push_back(&instant);
    }
    std::ranges::stable_sort(instants, {}, &Instant::time);
    for (const Instant* instant : instants) {
      const ProcessId process =
          instant->thread ? model_.threads[instant->thread].process : ProcessId(0);
      const std::uint32_t tid = LanesNamed(process, "events").Place({instant->time, instant->time});
      sink_.OnInstant(tid, kinds_.OfInstant(*instant), instant->time - origin_);
    }
  }

  const Model& model_;
  bool of_averages_;
  const LayoutOptions& options_;
  Sink& sink_;
  Nanos origin_;
  Kinds kinds_;
  Flows flows_;
  Numbers numbers_;
  Table<std::uint32_t, Process> pids_;
  std::vector<Lanes> threads_;
  std::map<std::pair<ProcessId, std::string>, Lanes> named_;
  Nest nest_;
  std::vector<Work> strays_;
  std::size_t loose_ = 0;
};

}  // namespace

void LayOut(const Model& model, const LayoutOptions& options, Sink& sink) {
  if (options.places_averages && HasAverages(model)) {
    Layout(WithMeanInference(model), /*of_averages=*/true, options, sink).Run();
  } else {
    Layout(model, /*of_averages=*/false, options, sink).Run();
  }
}

}  // namespace inferlap::trace
