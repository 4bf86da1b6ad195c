#include "import/armnn/report/network_filler.hpp"

#include <utility>

#include "support/pages.hpp"

namespace inferlap::report {

NetworkFiller::NetworkFiller(Model& model, IdSource& ids, const Report& report, NetworkId network)
    : model_(model), ids_(ids), report_(report), network_(network) {
  for (const ReportDetails& details : report.details) {
    if (details.guid) details_.emplace(*details.guid, &details);
  }
}

void NetworkFiller::AddSchedule(const Schedule& schedule) {
  thread_ = model_.threads.Add({.process = model_.networks[network_].process});
  model_.networks[network_].starts_are_placed = schedule.StartsArePlaced();
  const std::vector<Step>& steps = schedule.Steps();
  std::vector<WorkloadName> names(steps.size());
  std::size_t kernels = 0;
  std::size_t executions = 0;
  std::size_t kernel_runs = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].kind == Step::Kind::kWorkload) names[i] = ParseWorkloadName(steps[i].event->name);
    kernels += steps[i].timings.kernels.size();
    executions += steps[i].timings.samples.size();
    kernel_runs += steps[i].timings.kernel_samples.size();
  }
  ShareVendorPrefixes(names);
  rows_.reserve(steps.size());
  FillFreshRoom({MakeRoom(model_.layers, steps.size()), MakeRoom(model_.kernels, kernels)}, [&] {
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const bool synchronises =
          i + 1 < steps.size() && steps[i + 1].kind == Step::Kind::kSynchronisation;
      rows_.push_back(AddStep(steps[i], names[i], synchronises));
    }
  });
  FillFreshRoom(
      {MakeRoom(model_.executions, executions), MakeRoom(model_.kernel_runs, kernel_runs)}, [&] {
        for (std::uint32_t number = 0; number < schedule.Inferences().size(); ++number) {
          AddInference(schedule, number);
        }
      });
}

void NetworkFiller::AddDescribedLayers() {
  for (const ReportDetails& details : report_.details) {
    AddLayer(ParseWorkloadName(details.name), details.guid);
  }
}

NetworkFiller::Rows NetworkFiller::AddLayer(const WorkloadName& name, std::optional<Guid> guid) {
  // Counting within one operator keeps a name the same when other parts of the network change.
  const std::size_t ordinal = ++operator_counts_[name.op];
  const bool is_named = !name.layer.empty() && name.layer != "<Unnamed>";
  Layer layer{.id = ids_.Next(),
              .network = network_,
              .name = is_named ? std::string(name.layer) : NumberedName(name.op, ordinal),
              .backend = std::string(name.backend),
              .op = std::string(name.op),
              .name_is_generated = !is_named};
  if (const auto found = guid ? details_.find(*guid) : details_.end(); found != details_.end()) {
    for (const ReportDetails::Tensor& tensor : found->second->tensors) {
      layer.tensors.push_back({tensor.role, tensor.shape, tensor.data_type});
    }
    for (const auto& [key, value] : found->second->parameters) {
      layer.properties.push_back({model_.text.Intern(key), model_.text.Intern(value)});
    }
    details_.erase(found);
  }
  Rows rows{.layer = model_.layers.Add(std::move(layer))};
  model_.networks[network_].layers.push_back(rows.layer);
  rows.workload = model_.workloads.Add(
      {.id = guid ? *guid : ids_.Next(),
       .layer = rows.layer,
       .backend = name.backend.empty() ? TextId() : model_.text.Intern(name.backend),
       .id_is_made_up = !guid});
  return rows;
}

NetworkFiller::Rows NetworkFiller::AddStep(const Step& step, WorkloadName name, bool synchronises) {
  if (step.kind != Step::Kind::kWorkload) return {.name = model_.text.Intern(step.event->name)};
  if (!step.event->device.empty()) name.backend = step.event->device;
  Rows rows = AddLayer(name, step.event->guid);
  rows.on_gpu = name.backend == kGpuBackend;
  rows.is_all_wait = MapsTensors(name.op) && !synchronises;
  if (rows.is_all_wait) rows.name = model_.text.Intern(name.op);
  rows.first_kernel = KernelId(model_.kernels.size());
  for (const KernelName& kernel : step.timings.kernels) {
    model_.kernels.Add({.name = std::string(kernel.name),
                        .launch = std::string(kernel.launch),
                        .layer = rows.layer,
                        .on_gpu = kernel.on_gpu,
                        .prepares_weights = PreparesWeights(kernel.name, name.op)});
    rows.on_gpu = rows.on_gpu || kernel.on_gpu;
  }
  return rows;
}

void NetworkFiller::AddInference(const Schedule& schedule, std::uint32_t number) {
  const InferenceId inference(model_.inferences.size());
  const auto first_execution = static_cast<std::uint32_t>(model_.executions.size());
  const Guid id = ids_.Next();
  bool gpu_is_busy = false;
  std::uint32_t last_workload = 0;
  ExecutionId last_execution;
  for (const Schedule::Entry& entry : schedule.EntriesOf(number)) {
    const Step& step = schedule.Steps()[entry.step];
    const Span span = schedule.SpanOf(entry);
    Rows& rows = rows_[entry.step];
    if (step.kind == Step::Kind::kOverhead) {
      model_.overheads.push_back({rows.name, inference, {}, span});
    } else if (step.kind == Step::Kind::kWorkload) {
      last_workload = entry.step;
      last_execution =
          model_.executions.Add({ids_.Next(), span, rows.workload, rows.layer, inference, thread_});
      AddKernelRuns(step.timings, rows, number);
      if (rows.is_all_wait && std::exchange(gpu_is_busy, false)) {
        model_.overheads.push_back({rows.name, inference, last_execution, span, true});
      }
      gpu_is_busy = gpu_is_busy || rows.on_gpu;
    } else if (last_execution && last_workload + 1 == entry.step &&
               std::exchange(gpu_is_busy, false)) {
      // With no GPU work in the queue, synchronising is just a part of the copy.
      model_.overheads.push_back({rows.name, inference, last_execution, span, true});
    }
  }
  const auto count = static_cast<std::uint32_t>(model_.executions.size() - first_execution);
  model_.inferences.Add(
      {id, schedule.Inferences()[number], network_, thread_, number, first_execution, count});
  model_.networks[network_].inferences.push_back(inference);
}

// Adds the kernels of the last execution.
void NetworkFiller::AddKernelRuns(const Timings& timings, Rows& rows, std::uint32_t number) {
  const ExecutionId execution(model_.executions.size() - 1);
  for (; rows.next_kernel_sample < timings.kernel_samples.size(); ++rows.next_kernel_sample) {
    const KernelSample& sample = RowWithPrefetch(timings.kernel_samples, rows.next_kernel_sample);
    if (sample.inference > number) return;
    if (sample.inference < number) continue;  // Its execution was dropped.
    KernelId kernel(rows.first_kernel.index + sample.kernel);
    if (sample.kernel == timings.kernels.size()) {
      if (!rows.unknown_kernel) {
        rows.unknown_kernel =
            model_.kernels.Add({"(unidentified)", {}, rows.layer, timings.kernels[0].on_gpu});
      }
      kernel = rows.unknown_kernel;
    }
    const Nanos start = std::max(kernels_end_, model_.executions[execution].span.start);
    model_.kernel_runs.push_back({kernel, execution, {start, sample.duration}});
    kernels_end_ = AddTimes(start, sample.duration);
  }
}

}  // namespace inferlap::report
