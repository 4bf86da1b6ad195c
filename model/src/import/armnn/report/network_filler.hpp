// Adds the network of one report to a model: its layers, inferences, executions and kernels.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "import/armnn/report/names.hpp"
#include "import/armnn/report/schedule.hpp"
#include "inferlap/decoder/armnn/report.hpp"
#include "inferlap/model/model.hpp"

namespace inferlap::report {

// A report gives ids to some workloads only. All else is numbered around those.
class IdSource {
 public:
  void Reserve(Guid id) {
    taken_.insert(id);
    highest_ = std::max(highest_, id);
  }
  Guid Next() {
    do {
      ++last_;
    } while (last_ <= highest_ && taken_.contains(last_));
    return last_;
  }

 private:
  std::unordered_set<Guid> taken_;
  Guid highest_ = 0;
  Guid last_ = 0;
};

class NetworkFiller {
 public:
  NetworkFiller(Model& model, IdSource& ids, const Report& report, NetworkId network);

  void AddSchedule(const Schedule& schedule);
  // For a report that describes its workloads but times none.
  void AddDescribedLayers();

 private:
  // What a step has become in the model.
  struct Rows {
    LayerId layer;
    WorkloadId workload;
    TextId name;
    KernelId first_kernel;
    KernelId unknown_kernel;
    std::size_t next_kernel_sample = 0;
    bool on_gpu = false;
    bool is_all_wait = false;  // It maps tensors, and has no event of its own for that.
  };

  Rows AddLayer(const WorkloadName& name, std::optional<Guid> guid);
  Rows AddStep(const Step& step, WorkloadName name, bool synchronises);
  void AddInference(const Schedule& schedule, std::uint32_t number);
  void AddKernelRuns(const Timings& timings, Rows& rows, std::uint32_t number);

  Model& model_;
  IdSource& ids_;
  const Report& report_;
  NetworkId network_;
  ThreadId thread_;
  std::unordered_map<Guid, const ReportDetails*> details_;
  std::unordered_map<std::string_view, std::size_t> operator_counts_;
  std::vector<Rows> rows_;  // As the steps.
  Nanos kernels_end_ = -kMaxTime;
};

}  // namespace inferlap::report
