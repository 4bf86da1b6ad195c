#include "import/profile_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "inferlap/decoder/error.hpp"
#include "inferlap/model/units.hpp"
#include "support/pages.hpp"
#include "support/sorting.hpp"

namespace inferlap {
namespace {

// Sorts a table, and gives each row's new id by its old one. That is empty if nothing moved.
template <typename Row, typename Less>
std::vector<Id<Row>> SortRows(Table<Row>& rows, Less less) {
  if (std::is_sorted(rows.begin(), rows.end(), less)) return {};
  std::vector<std::uint32_t> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return less(rows[a], rows[b]); });
  std::vector<Id<Row>> moved(rows.size());
  for (std::size_t i = 0; i < order.size(); ++i) moved[order[i]] = Id<Row>(i);
  std::stable_sort(rows.begin(), rows.end(), less);
  return moved;
}

}  // namespace

ProfileBuilder::ProfileBuilder(const Runtime& runtime, const Limits& limits) : limits_(limits) {
  model_.runtime = &runtime;
  model_.processes.Add({.runtime = std::string(runtime.name)});
}

void ProfileBuilder::Charge(std::uint64_t bytes) {
  charged_ += bytes;
  if (charged_ <= limits_.memory_bytes) return;
  throw LimitError(fmt::format(
      "it needs more than the limit of {} of memory. Use --max-memory to raise the limit",
      FormatBytes(limits_.memory_bytes)));
}

ThreadId ProfileBuilder::ThreadOf(std::optional<std::uint64_t> id) {
  ThreadId& thread = threads_[id];
  if (!thread) {
    Charge(4 * sizeof(Thread));
    thread = model_.threads.Add({ProcessId(0), id});
  }
  return thread;
}

NetworkId ProfileBuilder::AddNetwork(std::string name) {
  Charge(sizeof(Network) + name.size());
  return model_.networks.Add(
      {.id = model_.networks.size() + 1, .process = ProcessId(0), .name = std::move(name)});
}

LayerId ProfileBuilder::AddLayer(NetworkId network, Layer layer) {
  if (model_.layers.size() >= limits_.layers) {
    throw LimitError(
        fmt::format("it has more than the limit of {}", FormatCount(limits_.layers, "layer")));
  }
  Charge(sizeof(Layer) + layer.name.size() + layer.op.size() + layer.backend.size());
  layer.id = next_id_++;
  layer.network = network;
  const TextId backend = layer.backend.empty() ? TextId() : model_.text.Intern(layer.backend);
  const LayerId id = model_.layers.Add(std::move(layer));
  // These runtimes have no workloads apart from their layers, so each layer gets one like itself.
  model_.workloads.Add({model_.layers[id].id, id, backend, true});
  model_.networks[network].layers.push_back(id);
  return id;
}

void ProfileBuilder::SetBackend(LayerId layer, std::string_view backend) {
  model_.layers[layer].backend = backend;
  model_.workloads[layer.index].backend = model_.text.Intern(backend);
}

KernelId ProfileBuilder::AddKernel(Kernel kernel) {
  KernelId& id = kernels_[{kernel.layer, kernel.name, kernel.launch, kernel.stream}];
  if (!id) {
    Charge(2 * (sizeof(Kernel) + kernel.name.size()));
    id = model_.kernels.Add(std::move(kernel));
  }
  return id;
}

InferenceId ProfileBuilder::AddInference(NetworkId network, Span span, ThreadId thread) {
  Charge(sizeof(Inference));
  return model_.inferences.Add({.span = span, .network = network, .thread = thread});
}

void ProfileBuilder::ReserveExecutions(std::size_t count) { ReserveMore(model_.executions, count); }

ExecutionId ProfileBuilder::AddExecution(LayerId layer, InferenceId inference, Span span,
                                         ThreadId thread, ExecutionId inside) {
  Charge(sizeof(Execution));
  const ExecutionId id =
      model_.executions.Add({0, span, WorkloadId(layer.index), layer, inference, thread});
  if (inside && span.Finished() && model_.executions[inside].span.Finished()) {
    FillCosts();
    model_.costs[inside] -= std::min(model_.costs[inside], span.duration);
  }
  return id;
}

void ProfileBuilder::AddKernelRun(KernelId kernel, ExecutionId execution, Span span) {
  Charge(sizeof(KernelRun));
  model_.kernel_runs.push_back({kernel, execution, span});
}

void ProfileBuilder::AddOverhead(const Overhead& overhead) {
  Charge(sizeof(Overhead));
  model_.overheads.push_back(overhead);
}

bool ProfileBuilder::IsCutOff() const {
  return std::any_of(model_.diagnostics.begin(), model_.diagnostics.end(),
                     [](const Diagnostic& known) { return known.problem == Problem::kCutOff; });
}

void ProfileBuilder::LeaveOutIncomplete(const std::map<InferenceId, std::size_t>& counts,
                                        std::string_view what) {
  std::size_t most = 0;
  for (const auto& entry : counts) most = std::max(most, entry.second);
  const std::size_t needed = IsCutOff() ? most : 1;
  for (const auto& [id, count] : counts) {
    Span& span = model_.inferences[id].span;
    if (count >= needed || !span.Finished()) continue;
    span.duration = kNoTime;
    model_.Note({Problem::kIncompleteInference, 1, std::nullopt,
                 fmt::format("one inference has {} {}, but another has {}", count, what, most)});
  }
}

void ProfileBuilder::FillCosts() {
  model_.costs.reserve(model_.executions.capacity());
  for (std::size_t i = model_.costs.size(); i < model_.executions.size(); ++i) {
    model_.costs.Add(model_.executions[i].span.duration);
  }
}

void ProfileBuilder::ChargeDeviceTimes() {
  std::vector<bool> timed(model_.networks.size());
  std::vector<bool> queues(model_.layers.size());
  for (const KernelRun& run : model_.kernel_runs) {
    const Kernel& kernel = model_.kernels[run.kernel];
    if (!kernel.on_gpu) continue;
    timed[model_.layers[kernel.layer].network.index] = true;
    queues[kernel.layer.index] = true;
  }
  if (std::find(timed.begin(), timed.end(), true) == timed.end()) return;
  for (std::size_t i = 0; i < queues.size(); ++i) {
    const Layer& layer = model_.layers[i];
    queues[i] = queues[i] || (timed[layer.network.index] && model_.FactsOf(layer).queues);
  }
  FillCosts();
  std::map<InferenceId, std::size_t> device_runs;
  for (std::size_t i = 0; i < model_.executions.size(); ++i) {
    if (!queues[model_.executions[i].layer.index]) continue;
    model_.costs[i] = 0;
    device_runs[model_.executions[i].inference];
  }
  for (const KernelRun& run : model_.kernel_runs) {
    if (!model_.kernels[run.kernel].on_gpu) continue;
    Nanos& cost = model_.costs[run.execution];
    cost = std::min(cost + run.span.duration, kMaxTime);
    ++device_runs[model_.executions[run.execution].inference];
  }
  device_runs.erase(InferenceId());
  LeaveOutIncomplete(device_runs, "events on the device");
  for (const Overhead& wait : model_.overheads) {
    if (!wait.waits_for_gpu || !wait.execution || !wait.span.Finished()) continue;
    model_.costs[wait.execution] -= std::min(model_.costs[wait.execution], wait.span.duration);
  }
}

// Each layer is followed by those inside it.
void ProfileBuilder::OrderLayers() {
  Table<std::vector<LayerId>, Layer> inner(model_.layers.size());
  for (std::size_t i = model_.layers.size(); i-- > 0;) {
    if (model_.layers[i].parent) inner[model_.layers[i].parent].emplace_back(i);
  }
  for (Network& network : model_.networks) {
    std::vector<LayerId> waiting(network.layers.rbegin(), network.layers.rend());
    std::erase_if(waiting, [&](LayerId id) { return bool(model_.layers[id].parent); });
    network.layers.clear();
    while (!waiting.empty()) {
      const LayerId id = network.layers.emplace_back(waiting.back());
      waiting.pop_back();
      waiting.insert(waiting.end(), inner[id].begin(), inner[id].end());
    }
  }
}

void ProfileBuilder::OrderInferences() {
  const std::vector<InferenceId> moved =
      SortRows(model_.inferences,
               [](const Inference& a, const Inference& b) { return a.span.start < b.span.start; });
  if (!moved.empty()) {
    for (Execution& row : model_.executions) {
      if (row.inference) row.inference = moved[row.inference.index];
    }
    for (Overhead& row : model_.overheads) row.inference = moved[row.inference.index];
  }
  for (Inference& inference : model_.inferences) {
    std::vector<InferenceId>& ids = model_.networks[inference.network].inferences;
    inference.id = next_id_++;
    inference.number = static_cast<std::uint32_t>(ids.size());
    ids.push_back(model_.inferences.IdOf(inference));
  }
}

void ProfileBuilder::OrderExecutions() {
  // An outer execution was added before those inside it, and the sort is stable.
  const std::vector<ExecutionId> moved =
      SortRows(model_.executions, [](const Execution& a, const Execution& b) {
        return std::pair(a.inference, a.span.start) < std::pair(b.inference, b.span.start);
      });
  if (!moved.empty()) {
    const Table<Nanos, Execution> costs = model_.costs;
    for (std::size_t i = 0; i < costs.size(); ++i) model_.costs[moved[i]] = costs[i];
    for (KernelRun& row : model_.kernel_runs) row.execution = moved[row.execution.index];
    for (Overhead& row : model_.overheads) {
      if (row.execution) row.execution = moved[row.execution.index];
    }
  }
  for (Execution& execution : model_.executions) {
    execution.id = next_id_++;
    if (!execution.inference) continue;
    Inference& inference = model_.inferences[execution.inference];
    if (inference.execution_count++ == 0) {
      inference.first_execution = model_.executions.IdOf(execution).index;
    }
  }
  std::stable_sort(
      model_.kernel_runs.begin(), model_.kernel_runs.end(),
      [](const KernelRun& a, const KernelRun& b) { return a.execution < b.execution; });
  StableSort(model_.overheads, [](const Overhead& a, const Overhead& b) {
    return std::pair(a.inference, a.span.start) < std::pair(b.inference, b.span.start);
  });
}

void ProfileBuilder::PlaceKernelRuns() {
  Nanos free_from = -kMaxTime;
  ExecutionId last;
  for (KernelRun& run : model_.kernel_runs) {
    if (run.span.Started()) continue;
    // A device has one queue, but each of the host's threads runs its own kernels.
    const Nanos start = model_.executions[run.execution].span.start;
    const bool is_first = std::exchange(last, run.execution) != run.execution;
    if (is_first && !model_.kernels[run.kernel].on_gpu) free_from = start;
    run.span.start = std::min(std::max(free_from, start), kMaxTime - run.span.duration);
    free_from = run.span.End();
  }
}

Model ProfileBuilder::Finish() && {
  if (!model_.costs.empty()) FillCosts();
  ChargeDeviceTimes();
  OrderLayers();
  OrderInferences();
  OrderExecutions();
  PlaceKernelRuns();
  return std::move(model_);
}

}  // namespace inferlap
