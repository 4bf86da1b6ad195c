#include "trace/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "row_index.hpp"
#include "trace/flows.hpp"
#include "trace/kinds.hpp"
#include "trace/lanes.hpp"

namespace inferlap::trace {
namespace {

class Layout {
 public:
  Layout(const Model& model, const ExportOptions& options, Sink& sink)
      : model_(model), sink_(sink), origin_(model.Origin()), kinds_(model, sink) {
    if (options.flows) flows_.emplace(model);
  }

  void Run() {
    DeclareProcessesAndThreads();
    AddInferences();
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
    for (const Thread& thread : model_.threads) {
      // A main thread has its process's id.
      const bool main = thread.id && *thread.id == pids_[thread.process];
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
    for (const Thread& thread : model_.threads) {
      const std::string name = thread.id ? fmt::format("thread {}", *thread.id) : "inferences";
      threads_.emplace_back(sink_, numbers_,
                            Track{pids_[thread.process], tids[threads_.size()], name});
    }
  }

  Lanes& LanesNamed(ProcessId process, const std::string& name) {
    return named_.try_emplace({process, name}, sink_, numbers_, Track{pids_[process], 0, name})
        .first->second;
  }

  Lanes& LanesOf(ThreadId thread) {
    return thread ? threads_[thread.index] : LanesNamed(ProcessId(0), "inferences");
  }

  [[nodiscard]] Slice SliceOf(std::uint32_t tid, std::uint32_t kind, const Span& span) const {
    return {tid, kind, span.start - origin_, span.duration};
  }

  void AddInferences() {
    const RowIndex overheads(model_.inferences, model_.overheads, &Overhead::inference);
    std::map<ThreadId, const Inference*> last_on_thread;
    for (const Inference& inference : model_.inferences)
      last_on_thread[inference.thread] = &inference;

    for (const Inference& inference : model_.inferences) {
      open_.clear();
      thread_ = inference.thread;
      if (inference.span.Started()) {
        // One that never ends would swallow all that follows it on its track.
        const bool blocks = !inference.span.Finished() && last_on_thread[thread_] != &inference;
        Lanes& lanes = LanesOf(thread_);
        tid_ = blocks ? lanes.PlaceAside(inference.span) : lanes.Place(inference.span);
        Slice slice = SliceOf(tid_, kinds_.OfInference(inference.network), inference.span);
        slice.inference_number = inference.number;
        sink_.OnSlice(slice);
        open_.push_back(EndOf(inference.span));
        latest_start_ = inference.span.start;
      }
      AddChildren(inference, overheads[model_.inferences.IdOf(inference)]);
    }
    open_.clear();
    for (const Execution& execution : model_.executions) {
      if (execution.inference || !execution.span.Started()) continue;
      const std::uint32_t tid = PlaceChild(execution.span, execution.thread, false);
      sink_.OnSlice(SliceOf(tid, kinds_.OfExecution(execution.layer), execution.span));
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
        const std::uint32_t tid = PlaceChild(span, inference.thread, false);
        sink_.OnSlice(SliceOf(tid, kinds_.OfOverhead(overhead), span));
      }
    };
    const std::span<const Execution> executions = model_.ExecutionsOf(inference);
    if (flows_) flows_->Connect(executions);
    for (const Execution& execution : executions) {
      if (!execution.span.Started()) continue;
      add_overheads_before(execution.span);
      const std::uint32_t tid =
          PlaceChild(execution.span, execution.thread, &execution == &executions.back());
      Slice slice = SliceOf(tid, kinds_.OfExecution(execution.layer), execution.span);
      if (flows_) flows_->Attach(execution, slice);
      sink_.OnSlice(slice);
    }
    add_overheads_before({kForever});
  }

  // Inside the open inference where it nests there, else on a track that is free.
  std::uint32_t PlaceChild(const Span& span, ThreadId thread, bool is_last) {
    if (!open_.empty() && thread == thread_ && span.start >= latest_start_ &&
        (span.Finished() || is_last)) {
      while (open_.size() > 1 && open_.back() <= span.start) open_.pop_back();
      if (EndOf(span) <= open_.back()) {
        open_.push_back(EndOf(span));
        latest_start_ = span.start;
        return tid_;
      }
    }
    return span.Finished() ? LanesOf(thread).Place(span) : LanesOf(thread).PlaceAside(span);
  }

  void AddKernels() {
    Table<Lanes*, Kernel> lanes;
    for (const Kernel& kernel : model_.kernels) {
      const Network& network = model_.networks[model_.layers[kernel.layer].network];
      std::string name = fmt::format("{} kernels (placed)", kernel.on_gpu ? "GPU" : "CPU");
      if (model_.networks.size() > 1) name += ", " + DisplayName(model_, network);
      lanes.Add(&LanesNamed(network.process, name));
    }
    for (const KernelRun& run : model_.kernel_runs) {
      if (!run.span.Started()) continue;
      const std::uint32_t tid = lanes[run.kernel]->Place(run.span);
      sink_.OnSlice(SliceOf(tid, kinds_.OfKernel(run.kernel), run.span));
    }
  }

  void AddOthers() {
    std::vector<const OtherEntity*> started;
    for (const OtherEntity& other : model_.others) {
      if (other.span.Started()) started.push_back(&other);
    }
    std::stable_sort(started.begin(), started.end(),
                     [](const auto* a, const auto* b) { return a->span.start < b->span.start; });
    for (const OtherEntity* other : started) {
      const std::string_view family = model_.text[other->type ? other->type : other->name];
      Lanes& lanes = LanesNamed(other->process, std::string(family.empty() ? "entities" : family));
      const std::uint32_t tid = lanes.Place(other->span);
      sink_.OnSlice(SliceOf(tid, kinds_.OfOther(*other), other->span));
    }
    for (const Instant& instant : model_.instants) {
      const ProcessId process =
          instant.thread ? model_.threads[instant.thread].process : ProcessId(0);
      const std::uint32_t tid = LanesNamed(process, "events").Place({instant.time, 0});
      sink_.OnInstant(tid, kinds_.OfInstant(instant), instant.time - origin_);
    }
  }

  const Model& model_;
  Sink& sink_;
  Nanos origin_;
  Kinds kinds_;
  std::optional<Flows> flows_;
  Numbers numbers_;
  Table<std::uint32_t, Process> pids_;
  std::vector<Lanes> threads_;
  std::map<std::pair<ProcessId, std::string>, Lanes> named_;

  // The inference that is being laid out.
  ThreadId thread_;
  std::uint32_t tid_ = 0;
  std::vector<Nanos> open_;  // The ends of it and of the slices that are open inside it.
  Nanos latest_start_ = 0;
};

}  // namespace

void LayOut(const Model& model, const ExportOptions& options, Sink& sink) {
  Layout(model, options, sink).Run();
}

}  // namespace inferlap::trace
