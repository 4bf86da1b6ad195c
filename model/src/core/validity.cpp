#include "inferlap/model/validity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace inferlap {
namespace {

class ValidityCheck {
 public:
  explicit ValidityCheck(const Model& model) : model_(model) {}

  std::optional<std::string> Run() {
    Each("network", model_.networks, [&](const Network& row) { return Check(row); });
    Each("layer", model_.layers, [&](const Layer& row) { return Check(row); });
    Each("inference", model_.inferences, [&](const Inference& row) { return Check(row); });
    Each("execution", model_.executions, [&](const Execution& row) { return Check(row); });
    Each("kernel", model_.kernels, [&](const Kernel& row) { return Check(row); });
    Each("kernel run", model_.kernel_runs, [&](const KernelRun& row) { return Check(row); });
    Each("overhead", model_.overheads, [&](const Overhead& row) { return Check(row); });
    return fault_;
  }

 private:
  // Each check gives null if the row is sound.
  template <typename Rows, typename CheckRow>
  void Each(std::string_view kind, const Rows& rows, CheckRow check) {
    for (std::size_t i = 0; i < rows.size() && !fault_; ++i) {
      if (const char* fault = check(rows[i])) fault_ = fmt::format("{} {} {}", kind, i, fault);
    }
  }

  template <typename Row>
  static bool In(Id<Row> id, const Table<Row>& table) {
    return id.index < table.size();
  }
  template <typename Row>
  static bool NoneOrIn(Id<Row> id, const Table<Row>& table) {
    return !id || In(id, table);
  }

  static const char* Check(const Span& span) {
    if (span.Started() && std::abs(span.start) > kMaxTime) return "starts out of range";
    if (!span.Finished()) return nullptr;
    if (!span.Started()) return "has a duration but no start";
    return span.duration < 0 || span.duration > kMaxTime - span.start ? "ends out of range"
                                                                      : nullptr;
  }

  static const char* Check(const std::optional<Average>& average) {
    if (!average) return nullptr;
    const auto sound = [](std::optional<double> time) {
      return !time || (std::isfinite(*time) && *time >= 0);
    };
    const std::initializer_list<std::optional<double>> times = {
        average->per_inference, average->mean, average->min, average->median,
        average->p90,           average->p99,  average->max, average->stddev};
    return std::all_of(times.begin(), times.end(), sound) ? nullptr : "has an impossible average";
  }

  const char* Check(const Network& network) const {
    const NetworkId id = model_.networks.IdOf(network);
    if (!In(network.process, model_.processes)) return "has no process";
    for (const LayerId layer : network.layers) {
      if (!In(layer, model_.layers) || model_.layers[layer].network != id) {
        return "lists a layer that is not its own";
      }
    }
    for (const InferenceId inference : network.inferences) {
      if (!In(inference, model_.inferences) || model_.inferences[inference].network != id) {
        return "lists an inference that is not its own";
      }
    }
    const bool in_order = std::is_sorted(
        network.inferences.begin(), network.inferences.end(), [&](InferenceId a, InferenceId b) {
          return model_.inferences[a].number < model_.inferences[b].number;
        });
    return in_order ? Check(network.average) : "lists its inferences out of order";
  }

  const char* Check(const Layer& layer) const {
    if (!In(layer.network, model_.networks)) return "has no network";
    if (layer.parent && (layer.parent >= model_.layers.IdOf(layer) ||
                         model_.layers[layer.parent].network != layer.network)) {
      return "has a parent that comes after it, or is of another network";
    }
    const auto known = [&](LayerId input) { return In(input, model_.layers); };
    if (!std::all_of(layer.inputs.begin(), layer.inputs.end(), known))
      return "has an unknown input";
    return Check(layer.average);
  }

  const char* Check(const Inference& inference) const {
    if (!NoneOrIn(inference.network, model_.networks) ||
        !NoneOrIn(inference.thread, model_.threads) ||
        std::size_t{inference.first_execution} + inference.execution_count >
            model_.executions.size()) {
      return "refers to a row that does not exist";
    }
    for (const Execution& execution : model_.ExecutionsOf(inference)) {
      if (execution.inference != model_.inferences.IdOf(inference)) {
        return "covers an execution that is not its own";
      }
    }
    return Check(inference.span);
  }

  const char* Check(const Execution& execution) const {
    if (!NoneOrIn(execution.workload, model_.workloads) ||
        !NoneOrIn(execution.layer, model_.layers) ||
        !NoneOrIn(execution.inference, model_.inferences) ||
        !NoneOrIn(execution.thread, model_.threads)) {
      return "refers to a row that does not exist";
    }
    if (execution.inference) {
      const Inference& inference = model_.inferences[execution.inference];
      const std::uint32_t row = model_.executions.IdOf(execution).index;
      if (row - inference.first_execution >= inference.execution_count) {
        return "is not among its inference's rows";
      }
    }
    if (!model_.costs.empty() && model_.costs.size() != model_.executions.size()) {
      return "has no cost, though others have";
    }
    if (execution.span.Finished() && model_.CostOf(execution) < 0) return "has a negative cost";
    return Check(execution.span);
  }

  const char* Check(const Kernel& kernel) const {
    return In(kernel.layer, model_.layers) ? Check(kernel.average) : "has no layer";
  }

  const char* Check(const KernelRun& run) const {
    if (!In(run.kernel, model_.kernels) || !In(run.execution, model_.executions)) {
      return "refers to a row that does not exist";
    }
    if (&run != model_.kernel_runs.data() && (&run)[-1].execution > run.execution) {
      return "is out of order";
    }
    return Check(run.span);
  }

  const char* Check(const Overhead& overhead) const {
    if (!NoneOrIn(overhead.inference, model_.inferences) ||
        !NoneOrIn(overhead.execution, model_.executions)) {
      return "refers to a row that does not exist";
    }
    if (&overhead != model_.overheads.data() && (&overhead)[-1].inference > overhead.inference) {
      return "is out of order";
    }
    return Check(overhead.span);
  }

  const Model& model_;
  std::optional<std::string> fault_;
};

}  // namespace

std::optional<std::string> FindFault(const Model& model) { return ValidityCheck(model).Run(); }

}  // namespace inferlap
