// The arrows of a trace: from each execution to those of the layers that it feeds in the same
// inference, and to the kernels that it queued on a device.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "trace/trace.hpp"

namespace inferlap::trace {

class Flows {
 public:
  Flows(const Model& model, const LayoutOptions& options);

  // Whether this trace can have any.
  [[nodiscard]] bool AreWanted() const { return connections_ || launches_; }

  // Call this for each inference, before its executions get their arrows.
  void Connect(const Inference& inference);

  // Each execution and each run gets its arrows once. They are valid until the next call.
  void Attach(const Execution& execution, Slice& slice);
  void Attach(const KernelRun& run, Slice& slice);

 private:
  struct Ends {
    std::vector<Flow> in;
    std::vector<Flow> out;
  };

  [[nodiscard]] bool HasArrow(const KernelRun& run) const;
  [[nodiscard]] Flow ArrowTo(const KernelRun& run) const;

  const Model& model_;
  bool connections_;
  bool launches_;
  Table<const Execution*, Layer> latest_;
  std::uint64_t last_id_;  // The ids up to the number of kernel runs are theirs.
  // The ends of the inference that was last connected, and those that earlier ones left unclaimed.
  std::uint32_t first_ = 0;
  std::vector<Ends> current_;
  std::unordered_map<std::uint32_t, Ends> unclaimed_;
  Ends attached_;
};

}  // namespace inferlap::trace
