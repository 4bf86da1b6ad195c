#include "import/armnn/report/gpu_costs.hpp"

#include <algorithm>
#include <vector>

#include "import/armnn/report/schedule.hpp"

namespace inferlap::report {
namespace {

// A network counts only if all its inferences have kernel times, since a mix of those and queueing
// times could not be ranked.
std::vector<bool> NetworksWithGpuTimes(const Model& model) {
  std::vector<bool> timed(model.inferences.size());
  for (const KernelRun& run : model.kernel_runs) {
    const InferenceId inference = model.executions[run.execution].inference;
    if (inference && model.kernels[run.kernel].on_gpu && run.span.duration > 0) {
      timed[inference.index] = true;
    }
  }
  std::vector<bool> networks;
  for (const Network& network : model.networks) {
    const auto has_times = [&](InferenceId id) { return timed[id.index]; };
    const auto needs_none = [&](InferenceId id) {
      return timed[id.index] || !model.inferences[id].span.Finished();
    };
    networks.push_back(
        std::any_of(network.inferences.begin(), network.inferences.end(), has_times) &&
        std::all_of(network.inferences.begin(), network.inferences.end(), needs_none));
  }
  return networks;
}

}  // namespace

void SetGpuCosts(Model& model) {
  const auto on_gpu = [](const Kernel& kernel) { return kernel.on_gpu; };
  if (std::none_of(model.kernels.begin(), model.kernels.end(), on_gpu)) return;
  const std::vector<bool> networks = NetworksWithGpuTimes(model);
  if (std::find(networks.begin(), networks.end(), true) == networks.end()) return;
  const auto applies = [&](ExecutionId id) {
    const Execution& execution = model.executions[id];
    return execution.inference && execution.span.Finished() &&
           networks[model.inferences[execution.inference].network.index];
  };

  model.costs.clear();
  model.costs.reserve(model.executions.size());
  for (const Execution& execution : model.executions)
    model.costs.push_back(execution.span.duration);
  ExecutionId last;
  for (const KernelRun& run : model.kernel_runs) {
    if (!model.kernels[run.kernel].on_gpu || !applies(run.execution)) continue;
    Nanos& cost = model.costs[run.execution];
    cost = AddTimes(run.execution == last ? cost : 0, run.span.duration);
    last = run.execution;
  }
  for (const Overhead& overhead : model.overheads) {
    if (!overhead.waits_for_gpu || !overhead.execution || !applies(overhead.execution)) continue;
    Nanos& cost = model.costs[overhead.execution];
    cost = std::max<Nanos>(0, cost - overhead.span.duration);
  }
}

}  // namespace inferlap::report
