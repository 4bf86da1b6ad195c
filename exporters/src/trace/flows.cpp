#include "trace/flows.hpp"

#include <algorithm>
#include <utility>

namespace inferlap::trace {

Flows::Flows(const Model& model, const LayoutOptions& options)
    : model_(model),
      connections_(options.connections),
      launches_(options.launches &&
                std::ranges::any_of(model.kernels,
                                    [](const Kernel& kernel) { return !kernel.stream.empty(); })),
      latest_(model.layers.size()),
      last_id_(model.kernel_runs.size()) {}

void Flows::Connect(const Inference& inference) {
  if (!connections_) return;
  for (std::uint32_t i = 0; i < current_.size(); ++i) {
    if (current_[i].in.empty() && current_[i].out.empty()) continue;
    unclaimed_[first_ + i] = std::exchange(current_[i], {});
  }
  first_ = inference.first_execution;
  current_.resize(inference.execution_count);
  const std::span<const Execution> executions = model_.ExecutionsOf(inference);
  for (const Execution& to : executions) {
    if (!to.layer || !to.span.Finished()) continue;
    for (const LayerId input : model_.layers[to.layer].inputs) {
      const Execution* from = latest_[input];
      if (from == nullptr || from->inference != to.inference) continue;
      // A viewer must meet an arrow's tail first, and orders only one track's ties for certain.
      if (from->span.start == to.span.start && from->thread != to.thread) continue;
      current_[from - executions.data()].out.push_back({++last_id_});
      current_[&to - executions.data()].in.push_back({last_id_});
    }
    latest_[to.layer] = &to;
  }
}

void Flows::Attach(const Execution& execution, Slice& slice) {
  const ExecutionId id = model_.executions.IdOf(execution);
  attached_.in.clear();
  attached_.out.clear();
  if (id.index - first_ < current_.size()) {
    std::swap(attached_, current_[id.index - first_]);
  } else if (auto node = unclaimed_.extract(id.index)) {
    attached_ = std::move(node.mapped());
  }
  if (launches_) {
    auto run = std::ranges::lower_bound(model_.kernel_runs, id, {}, &KernelRun::execution);
    for (; run != model_.kernel_runs.end() && run->execution == id; ++run) {
      if (HasArrow(*run)) attached_.out.push_back(ArrowTo(*run));
    }
  }
  slice.flows_in = attached_.in;
  slice.flows_out = attached_.out;
}

void Flows::Attach(const KernelRun& run, Slice& slice) {
  if (!launches_ || !HasArrow(run)) return;
  attached_.in = {ArrowTo(run)};
  slice.flows_in = attached_.in;
}

// Viewers refuse an arrow that points back in time, as a device's clock can make it, and find no
// slice to tie it to where that takes no time.
bool Flows::HasArrow(const KernelRun& run) const {
  if (model_.kernels[run.kernel].stream.empty() || !run.execution) return false;
  const Span& launch = model_.executions[run.execution].span;
  return launch.duration > 0 && run.span.duration > 0 && launch.start < run.span.start;
}

Flow Flows::ArrowTo(const KernelRun& run) const {
  return {static_cast<std::uint64_t>(&run - model_.kernel_runs.data()) + 1, true};
}

}  // namespace inferlap::trace
