// Fills a model for an importer, which may give its rows in any order.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "inferlap/decoder/limits.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap {

// It gives out ids, numbers the inferences, orders everything, and works out each execution's own
// cost. Its functions throw only LimitError. Times must lie within ±kMaxTime.
class ProfileBuilder {
 public:
  ProfileBuilder(const Runtime& runtime, const Limits& limits);

  // The model so far, for filling in what has no function below, such as start-up phases,
  // diagnostics and counters. It begins with one process.
  Model& Unfinished() { return model_; }

  [[nodiscard]] const Limits& GetLimits() const { return limits_; }

  ThreadId ThreadOf(std::optional<std::uint64_t> id);
  NetworkId AddNetwork(std::string name = {});
  // Layers come in the order in which they run, each after its parent. One that is known only by
  // its average needs nothing more.
  LayerId AddLayer(NetworkId network, Layer layer);
  void SetBackend(LayerId layer, std::string_view backend);
  // The same layer, name, launch and stream give the same kernel.
  KernelId AddKernel(Kernel kernel);

  InferenceId AddInference(NetworkId network, Span span, ThreadId thread);
  void ReserveExecutions(std::size_t count);
  // `inference` is none where the input does not tell. `inside` is the execution of the layer's
  // parent that contains this one.
  ExecutionId AddExecution(LayerId layer, InferenceId inference, Span span, ThreadId thread,
                           ExecutionId inside = {});
  // A run without a start is placed after the run before it. Once a network has runs on a device,
  // its layers that queue work cost the time of their kernels.
  void AddKernelRun(KernelId kernel, ExecutionId execution, Span span);
  // A wait for a device whose kernels were timed is subtracted from its execution's cost.
  void AddOverhead(const Overhead& overhead);

  [[nodiscard]] bool IsCutOff() const;
  // For a format whose events of one inference do not stand together. `counts` has the number of
  // `what`, such as "operators", in each inference that should have some. An inference that has
  // none counts as unfinished. If the input is cut off, so does an inference that has fewer than
  // another.
  void LeaveOutIncomplete(const std::map<InferenceId, std::size_t>& counts, std::string_view what);

  // Counts memory that the importer itself keeps against the limit.
  void Charge(std::uint64_t bytes);

  Model Finish() &&;

 private:
  void FillCosts();
  void ChargeDeviceTimes();
  void OrderLayers();
  void OrderInferences();
  void OrderExecutions();
  void PlaceKernelRuns();

  Model model_;
  Limits limits_;
  std::uint64_t charged_ = 0;
  Guid next_id_ = 1;
  std::map<std::optional<std::uint64_t>, ThreadId> threads_;
  std::map<std::tuple<LayerId, std::string, std::string, std::string>, KernelId> kernels_;
};

}  // namespace inferlap
