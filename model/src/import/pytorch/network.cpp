// Makes each outermost operator of an inference a layer, and gives it its kernels.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "import/chrome/kernel_names.hpp"
#include "import/chrome/shapes.hpp"
#include "import/name_parts.hpp"
#include "import/pytorch/pytorch.hpp"
#include "import/pytorch/trace.hpp"
#include "inferlap/model/units.hpp"
#include "support/among.hpp"

namespace inferlap::pytorch {
namespace {

constexpr std::string_view kBackwardPrefix = "autograd::engine::evaluate_function: ";

bool SizeDependsOnData(std::string_view op) {
  return Among(op, {"aten::nonzero", "aten::where", "aten::index", "aten::masked_select",
                    "aten::_unique2", "torchvision::nms"});
}

class NetworkBuilder {
 public:
  NetworkBuilder(const Trace& trace, const Operators& operators, ProfileBuilder& builder)
      : trace_(trace),
        operators_(operators),
        builder_(builder),
        model_(builder.Unfinished()),
        network_(builder.AddNetwork()) {}

  void Run(Inferences inferences) {
    for (const Slice& slice : inferences.slices) {
      builder_.AddInference(network_, slice.span, slice.thread);
    }
    AddExecutions();
    if (trace_.uses_device) FindWorkOnHost(inferences.slices);
    NameLayers();
    const auto describe = [&](std::uint32_t inputs) {
      return TensorsOf(trace_.texts[TextId(inputs)]);
    };
    shapes_.DescribeLayers(model_, describe);
    shapes_.DescribeInferences(model_, describe, SizeDependsOnData);
    for (const Operators::Part& part : operators_.parts) AddPart(part);
    AddDeviceWork();
    std::map<InferenceId, std::size_t> counts;
    for (const Execution& execution : model_.executions) ++counts[execution.inference];
    builder_.LeaveOutIncomplete(counts, "operators");

    if (trains_) inferences.are += ", a training step with its backward pass";
    if (const std::size_t outside = operators_.outermost.size() - model_.executions.size()) {
      inferences.are += fmt::format(" ({} outside, left out)", FormatCount(outside, "operator"));
    }
    model_.networks[network_].warmed_up = inferences.are_warmed_up;
    model_.networks[network_].inferences_are = std::move(inferences.are);
  }

 private:
  // The calls of one operator in one module. The n-th in each inference is the same layer.
  struct Family {
    std::vector<LayerId> layers;
    std::map<InferenceId, std::size_t> calls;
  };

  void AddExecutions() {
    chrome::InferenceFinder finder(model_);
    for (std::size_t i = 0; i < operators_.outermost.size(); ++i) {
      const Slice& slice = operators_.outermost[i];
      const InferenceId inference = finder.Find(slice).inference;
      if (!inference) {
        executions_.emplace_back();
        continue;
      }
      Family& family = families_[{operators_.modules[i], slice.what}];
      const std::size_t place = family.calls[inference]++;
      if (place == family.layers.size())
        family.layers.push_back(AddLayer(slice, operators_.modules[i]));
      shapes_.Observe(family.layers[place], slice.detail);
      executions_.push_back(
          builder_.AddExecution(family.layers[place], inference, slice.span, slice.thread));
    }
  }

  // Views and other bookkeeping never call the device either, and cost it nothing. But an operator
  // that never does and takes a large part of the time computes on the host.
  void FindWorkOnHost(const std::vector<Slice>& inferences) {
    constexpr double kLeastShare = 0.1;
    double total = 0;
    for (const Slice& slice : inferences) total += static_cast<double>(slice.span.duration);
    Table<double, Layer> times(model_.layers.size());
    for (std::size_t i = 0; i < executions_.size(); ++i) {
      if (!executions_[i]) continue;
      const Execution& execution = model_.executions[executions_[i]];
      times[execution.layer] +=
          operators_.call_device[i] ? -HUGE_VAL : static_cast<double>(execution.span.duration);
    }
    for (Layer& layer : model_.layers) {
      const bool is_operator = Mentions(layer.op, "::");
      if (is_operator && times[model_.layers.IdOf(layer)] > kLeastShare * total) {
        builder_.SetBackend(model_.layers.IdOf(layer), kHost);
      }
    }
  }

  LayerId AddLayer(const Slice& slice, TextId module) {
    // Modules' numbers count instances, so they too shift when one is added.
    Layer layer{.backend = std::string(trace_.uses_device ? kDevice : kHost),
                .op = std::string(trace_.NameOf(slice)),
                .name_is_generated = true,
                .module = std::string(operators_.module_paths[module])};
    AddParameters(trace_.texts[TextId(slice.detail)], layer, model_.text);
    trains_ = trains_ || layer.op.starts_with(kBackwardPrefix);
    return builder_.AddLayer(network_, std::move(layer));
  }

  // "Conv2d_3" for a module's only operator, "BasicBlock_0/add_" for one of several, and
  // "aten::conv2d" without modules. " #2" tells the calls of one operator apart.
  void NameLayers() {
    std::map<TextId, std::size_t> operators_in_module;
    for (const auto& entry : families_) ++operators_in_module[entry.first.first];
    for (const auto& [key, family] : families_) {
      for (std::size_t place = 0; place < family.layers.size(); ++place) {
        Layer& layer = model_.layers[family.layers[place]];
        std::string_view op = layer.op;
        if (op.starts_with(kBackwardPrefix)) op.remove_prefix(kBackwardPrefix.size());
        if (key.first && op.starts_with("aten::")) op.remove_prefix(op.find("::") + 2);
        layer.name = layer.module.substr(layer.module.rfind('/') + 1);
        if (!key.first || operators_in_module[key.first] > 1) {
          layer.name.append(key.first ? "/" : "").append(op);
        }
        if (family.layers.size() > 1) layer.name += fmt::format(" #{}", place + 1);
      }
    }
  }

  template <typename Describe>
  KernelId KernelOf(ExecutionId execution, TextId name, TextId stream, Describe describe) {
    const LayerId layer = model_.executions[execution].layer;
    KernelId& id = kernels_[{layer, name, stream}];
    if (!id) {
      Kernel kernel = describe();
      kernel.layer = layer;
      id = builder_.AddKernel(std::move(kernel));
    }
    return id;
  }

  void AddPart(const Operators::Part& part) {
    const ExecutionId execution = executions_[part.outermost];
    if (!execution) return;
    const KernelId kernel = KernelOf(execution, TextId(part.what), {}, [&] {
      return Kernel{.name = std::string(trace_.NameOf({.what = part.what}))};
    });
    builder_.AddKernelRun(kernel, execution, {kNoTime, part.own_time});
  }

  // An inference lasts until the work that it queued is done.
  void AddDeviceWork() {
    for (const DeviceWork& work : trace_.device_work) {
      const auto launcher = operators_.launchers.find(work.correlation);
      if (launcher == operators_.launchers.end()) {
        model_.Note({Problem::kUnmatchedDeviceWork, 1, std::nullopt,
                     "the call that queued it is not in the trace"});
        continue;
      }
      const ExecutionId execution = executions_[launcher->second];
      if (!execution) continue;
      const KernelId kernel = KernelOf(execution, work.name, work.stream, [&] {
        const std::string name(trace_.texts[work.name]);
        return Kernel{.name = name,
                      .on_gpu = true,
                      .stream = std::string(trace_.texts[work.stream]),
                      .short_name = chrome::ShortKernelName(name)};
      });
      builder_.AddKernelRun(kernel, execution, work.span);
      Span& span = model_.inferences[model_.executions[execution].inference].span;
      span.duration = std::max(span.duration, work.span.End() - span.start);
    }
  }

  const Trace& trace_;
  const Operators& operators_;
  ProfileBuilder& builder_;
  Model& model_;
  NetworkId network_;
  std::map<std::pair<TextId, std::uint32_t>, Family> families_;  // By module and operator.
  // One for each of Operators::outermost. It is none for an operator outside the inferences.
  std::vector<ExecutionId> executions_;
  std::map<std::tuple<LayerId, TextId, TextId>, KernelId> kernels_;
  chrome::ShapeTracker shapes_;
  bool trains_ = false;
};

}  // namespace

void BuildNetwork(const Trace& trace, const Operators& operators, Inferences inferences,
                  ProfileBuilder& builder) {
  NetworkBuilder(trace, operators, builder).Run(std::move(inferences));
}

}  // namespace inferlap::pytorch
