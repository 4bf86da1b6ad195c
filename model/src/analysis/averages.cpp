#include "inferlap/model/averages.hpp"

#include <algorithm>
#include <cmath>

#include "inferlap/model/layer_time.hpp"
#include "support/sorting.hpp"

namespace inferlap {
namespace {

Nanos WholeNanos(double time) {
  // No sum of a million layers can then overflow.
  constexpr double kLongest = static_cast<double>(kMaxTime >> 21);
  return std::llround(std::clamp(time, 0.0, kLongest));
}

// The next free time in each layer, for what lies inside it.
struct Placing {
  ExecutionId execution;
  Nanos next = 0;
};

}  // namespace

bool HasAverages(const Model& model) {
  const auto has_only_average = [](const Network& network) {
    return network.average && network.inferences.empty();
  };
  return std::any_of(model.networks.begin(), model.networks.end(), has_only_average) ||
         std::any_of(model.layers.begin(), model.layers.end(),
                     [](const Layer& layer) { return layer.average.has_value(); });
}

Model WithMeanInference(Model model) {
  const Table<double, Layer> own = AverageLayerTimes(model);
  Table<Nanos, Layer> lengths(model.layers.size());
  for (std::size_t i = model.layers.size(); i-- > 0;) {
    lengths[i] += WholeNanos(own[i]);
    if (model.layers[i].parent) lengths[model.layers[i].parent] += lengths[i];
  }
  Table<WorkloadId, Layer> workloads(model.layers.size());
  for (const Workload& workload : model.workloads) {
    if (workload.layer) workloads[workload.layer] = model.workloads.IdOf(workload);
  }

  model.inferences.clear();
  model.executions.clear();
  model.costs.clear();
  model.kernel_runs.clear();
  model.overheads.clear();
  Table<Placing, Layer> placings(model.layers.size());
  Nanos now = 0;
  for (Network& network : model.networks) {
    const InferenceId inference(model.inferences.size());
    const ThreadId thread = model.threads.Add({network.process});
    const auto first = static_cast<std::uint32_t>(model.executions.size());
    const Nanos start = now;
    for (const LayerId id : network.layers) {
      Layer& layer = model.layers[id];
      Nanos& next = layer.parent ? placings[layer.parent].next : now;
      const Span span{next, lengths[id]};
      placings[id] = {model.executions.Add({layer.id, span, workloads[id], id, inference, thread}),
                      span.start};
      model.costs.Add(WholeNanos(own[id]));
      next = span.End();
      layer.average.reset();
    }
    if (network.average) now = std::max(now, start + WholeNanos(network.average->per_inference));
    model.inferences.Add({network.id, Span{start, now - start}, model.networks.IdOf(network),
                          thread, 0, first, static_cast<std::uint32_t>(network.layers.size())});
    network.inferences = {inference};
    network.average.reset();
    network.starts_are_placed = true;
    network.inferences_are = "one mean inference, with its layers laid end to end";
  }
  for (Kernel& kernel : model.kernels) {
    if (!kernel.average) continue;
    Placing& placing = placings[kernel.layer];
    const Span span{placing.next, WholeNanos(kernel.average->per_inference)};
    model.kernel_runs.push_back({model.kernels.IdOf(kernel), placing.execution, span});
    placing.next = span.End();
    kernel.average.reset();
  }
  StableSort(model.kernel_runs,
             [](const KernelRun& a, const KernelRun& b) { return a.execution < b.execution; });
  return model;
}

}  // namespace inferlap
