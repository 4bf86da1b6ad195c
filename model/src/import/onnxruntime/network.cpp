// Puts each execution of a node into its layer and its inference.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "import/chrome/shapes.hpp"
#include "import/onnxruntime/onnxruntime.hpp"
#include "import/onnxruntime/profile.hpp"
#include "inferlap/decoder/onnxruntime/tensors.hpp"
#include "support/among.hpp"

namespace inferlap::onnxruntime {
namespace {

using chrome::Slice;

void AddTensors(std::string_view json, std::string_view role, std::vector<TensorDescription>& all) {
  std::size_t number = 0;
  for (const Tensor& tensor : ReadTensors(json)) {
    all.push_back({fmt::format("{} {}", role, number++), tensor.shape, tensor.type});
  }
}

std::vector<TensorDescription> TensorsOf(std::string_view shapes) {
  std::vector<TensorDescription> tensors;
  const std::size_t middle = shapes.find(kShapesSeparator);
  AddTensors(shapes.substr(0, middle), "Input", tensors);
  AddTensors(shapes.substr(middle + 1), "Output", tensors);
  return tensors;
}

bool SizeDependsOnData(std::string_view op) {
  return Among(op, {"NonZero", "NonMaxSuppression", "Compress", "Unique", "Loop", "If"});
}

bool IsPartition(const Node& node) {
  return (!node.provider.empty() && node.name.starts_with(node.provider + '_')) ||
         node.op.starts_with("DmlFusedNode") || node.op.starts_with("TRTKernel_") ||
         node.op == "EPContext";
}

class NetworkBuilder {
 public:
  NetworkBuilder(Profile& profile, const TextPool& texts, ProfileBuilder& builder)
      : profile_(profile),
        texts_(texts),
        builder_(builder),
        model_(builder.Unfinished()),
        network_(builder.AddNetwork()),
        layers_of_node_(profile.nodes.size()) {}

  void Run() {
    chrome::SortSlices(profile_.runs);
    chrome::SortSlices(profile_.executions, chrome::Instants::kBefore);
    for (const Slice& run : profile_.runs) builder_.AddInference(network_, run.span, run.thread);
    chrome::InferenceFinder finder(model_);
    FindOtherCallers(finder);
    builder_.ReserveExecutions(profile_.executions.size());
    // Each slice becomes an execution, so the memory of the slices that have been converted is
    // given back along the way.
    constexpr std::size_t kStep = 2 * kHugePageBytes / sizeof(Slice);
    const std::span slices(profile_.executions.begin(), profile_.executions.end());
    for (std::size_t i = 0; i < slices.size(); ++i) {
      if (i % kStep == 0 && profile_.device_events.empty())
        Advise(slices.first(i), Advice::kDiscard);
      AddExecution(slices[i], finder);
    }
    AddShapes();
    std::stable_sort(
        profile_.device_events.begin(), profile_.device_events.end(),
        [](const DeviceEvent& a, const DeviceEvent& b) { return a.span.start < b.span.start; });
    AddDeviceEvents(profile_, texts_, builder_);
  }

 private:
  struct Open {
    ExecutionId execution;
    ExecutionId outer;
  };

  // A thread with no finished run looks like a thread of a pool. But a node runs on one thread in
  // an inference, so a thread that runs the same node as a run's own thread is another caller.
  void FindOtherCallers(chrome::InferenceFinder& finder) const {
    if (model_.threads.size() < 2) return;
    chrome::InferenceFinder search(model_);
    std::vector<std::pair<InferenceId, ThreadId>> last_of_node(profile_.nodes.size());
    Table<std::size_t, Thread> inside(model_.threads.size());
    Table<std::size_t, Thread> shared(model_.threads.size());
    for (const Slice& slice : profile_.executions) {
      const InferenceId inference = search.Find(slice).inference;
      if (!inference) continue;
      ++inside[slice.thread];
      const auto [known, thread] =
          std::exchange(last_of_node[slice.what], {inference, slice.thread});
      if (known != inference ||
          search.RunsInferences(thread) == search.RunsInferences(slice.thread))
        continue;
      ++shared[search.RunsInferences(thread) ? slice.thread : thread];
    }
    // A few may be inner nodes that have an outer one's name and index.
    for (std::size_t i = 0; i < shared.size(); ++i) {
      if (4 * shared[i] > inside[i]) finder.AddCaller(ThreadId(i));
    }
  }

  void AddExecution(const Slice& slice, chrome::InferenceFinder& finder) {
    const Open* around = nesting_.Around(slice);
    ExecutionId outer = around != nullptr ? around->execution : ExecutionId();
    // Times are whole microseconds, so a short node can seem to start with the next one.
    if (outer && model_.executions[outer].span.start == slice.span.start &&
        !Among(model_.layers[model_.executions[outer].layer].op, {"Loop", "If", "Scan"})) {
      outer = around->outer;
    }
    chrome::CheckNestingLimit(nesting_.Depth(slice), builder_.GetLimits());
    auto [inference, is_ambiguous] = finder.Find(slice);
    if (is_ambiguous) {
      model_.Note({Problem::kUnknownInference, 1, std::nullopt,
                   "several callers shared the threads of the parallel mode"});
    }
    const bool is_unfinished = !inference && !is_ambiguous;
    if (is_unfinished) inference = UnfinishedInference(slice, finder);
    const LayerId layer =
        LayerOf(slice.what, outer ? model_.executions[outer].layer : LayerId(), is_unfinished);
    shapes_.Observe(layer, slice.detail);
    const ExecutionId id = builder_.AddExecution(layer, inference, slice.span, slice.thread, outer);
    nesting_.Enter(slice, {id, outer});
  }

  // A run is written when it ends, so one that failed or was cut off shows only by its nodes.
  InferenceId UnfinishedInference(const Slice& slice, const chrome::InferenceFinder& finder) {
    const bool is_caller = finder.RunsInferences(slice.thread);
    if (!is_caller && last_unfinished_ && finder.Started() == started_before_unfinished_) {
      return last_unfinished_;
    }
    InferenceId& known = unfinished_[{slice.thread, finder.LatestOn(slice.thread)}];
    if (!known || !is_caller) {
      known = builder_.AddInference(network_, {slice.span.start}, slice.thread);
      model_.Note(
          {Problem::kUnfinished, 1, std::nullopt, "some nodes ran outside any model_run event"});
    }
    started_before_unfinished_ = finder.Started();
    return last_unfinished_ = known;
  }

  // In an unfinished inference, the node that this one runs inside may be missing too.
  LayerId LayerOf(std::uint32_t node, LayerId parent, bool may_lack_parent) {
    std::map<LayerId, LayerId>& by_parent = layers_of_node_[node];
    if (const auto known = by_parent.find(parent); known != by_parent.end()) return known->second;
    if (may_lack_parent && !by_parent.empty()) return by_parent.begin()->second;
    return by_parent[parent] =
               builder_.AddLayer(network_, DescribeLayer(profile_.nodes[node], parent));
  }

  // A partition's own name and operator hold a hash, which differs from one build to the next.
  Layer DescribeLayer(const Node& node, LayerId parent) {
    Layer layer{.name = node.name, .backend = node.provider, .op = node.op, .parent = parent};
    if (!IsPartition(node)) return layer;
    layer.name = fmt::format("{} partition {}", kRuntime.ShortBackend(node.provider),
                             partitions_[node.provider]++);
    layer.op = kPartition;
    layer.properties.push_back({model_.text.Intern("node"), model_.text.Intern(node.name)});
    return layer;
  }

  void AddShapes() {
    const auto describe = [&](std::uint32_t shapes) { return TensorsOf(texts_[TextId(shapes)]); };
    shapes_.DescribeLayers(model_, describe);
    shapes_.DescribeInferences(model_, describe, SizeDependsOnData);
  }

  Profile& profile_;
  const TextPool& texts_;
  ProfileBuilder& builder_;
  Model& model_;
  NetworkId network_;
  chrome::Nesting<Open> nesting_;
  chrome::ShapeTracker shapes_;
  std::vector<std::map<LayerId, LayerId>> layers_of_node_;
  std::map<std::string, std::size_t> partitions_;
  std::map<std::pair<ThreadId, InferenceId>, InferenceId> unfinished_;
  InferenceId last_unfinished_;
  std::size_t started_before_unfinished_ = 0;
};

}  // namespace

void BuildNetwork(Profile profile, const TextPool& texts, ProfileBuilder& builder) {
  NetworkBuilder(profile, texts, builder).Run();
}

}  // namespace inferlap::onnxruntime
