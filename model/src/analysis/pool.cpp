#include "inferlap/model/pool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <span>
#include <tuple>

#include "inferlap/decoder/error.hpp"
#include "inferlap/model/averages.hpp"
#include "inferlap/model/units.hpp"
#include "support/sorting.hpp"

namespace inferlap {
namespace {

// Percentiles and deviations of the whole do not follow from those of the parts.
void PoolAverage(std::optional<Average>& pooled, const std::optional<Average>& more,
                 double share_of_more) {
  if (!pooled || !more) return;
  const auto blend = [&](double a, double b) { return a + (b - a) * share_of_more; };
  const auto both = [](auto a, auto b, auto combine) {
    return a && b ? decltype(a)(combine(*a, *b)) : std::nullopt;
  };
  pooled = Average{.per_inference = blend(pooled->per_inference, more->per_inference),
                   .count = both(pooled->count, more->count, std::plus()),
                   .mean = both(pooled->mean, more->mean, blend),
                   .min = both(pooled->min, more->min, std::ranges::min),
                   .max = both(pooled->max, more->max, std::ranges::max)};
}

class Pooler {
 public:
  Pooler(Model& pooled, const Model& run) : pooled_(pooled), run_(run) {}

  void Add() {
    if (pooled_.runtime != run_.runtime) Refuse(fmt::format("it is from {}", run_.runtime->name));
    if (pooled_.networks.size() != run_.networks.size())
      Refuse("it has " + FormatCount(run_.networks.size(), "network"));
    if (HasAverages(pooled_) != HasAverages(run_)) Refuse("only one of them lists its inferences");
    layers_.resize(run_.layers.size());
    for (const Layer& layer : run_.layers)
      depths_.Add(layer.parent ? depths_[layer.parent] + 1 : 0);
    for (std::size_t i = 0; i < run_.networks.size(); ++i)
      FindPooledLayers(pooled_.networks[i], run_.networks[i]);
    RenumberNewLayers();
    FindPooledKernels();
    AddExecutions();
    for (std::size_t i = 0; i < run_.networks.size(); ++i)
      AddNetwork(pooled_.networks[i], run_.networks[i]);
    AddCounters();
    for (Diagnostic diagnostic : run_.diagnostics) {
      diagnostic.offset.reset();
      pooled_.Note(diagnostic);
    }
    ++pooled_.runs;
  }

 private:
  [[noreturn]] void Refuse(std::string_view why) const {
    throw Error(fmt::format(
        "{} is not a run of the same build as {}: {}. `inferlap compare` lays different "
        "builds side by side",
        run_.name, pooled_.name, why));
  }

  static std::string ShapesOf(const Layer& layer) {
    std::string shapes;
    for (const TensorDescription& tensor : layer.tensors) shapes += tensor.shape + tensor.data_type;
    return shapes;
  }

  void RequireAsManyOuterLayers(const Network& known, const Network& network) const {
    const auto count = [](const Model& model, const Network& of) {
      return static_cast<std::size_t>(
          std::count_if(of.layers.begin(), of.layers.end(),
                        [&](LayerId id) { return !model.layers[id].parent; }));
    };
    const std::size_t expected = count(pooled_, known);
    const std::size_t found = count(run_, network);
    if (found == expected) return;
    const bool nests = expected < known.layers.size() || found < network.layers.size();
    Refuse(fmt::format("it has {}, not {}", FormatCount(found, nests ? "top-level layer" : "layer"),
                       expected));
  }

  [[nodiscard]] std::vector<LayerId> OuterLayersFirst(std::vector<LayerId> ids) const {
    StableSort(ids, [&](LayerId a, LayerId b) { return depths_[a] < depths_[b]; });
    return ids;
  }

  // Layers that run side by side may come in another order. Those inside another may be in only
  // some runs, as an If takes one branch or the other.
  void FindPooledLayers(const Network& known, const Network& network) {
    RequireAsManyOuterLayers(known, network);
    using Key = std::tuple<LayerId, std::string, std::string>;
    using ByBackend = std::map<std::string, std::deque<LayerId>>;
    const auto key_of = [&](LayerId parent, const Layer& layer) {
      return Key(parent, run_.runtime->stable_name(layer), layer.op);
    };
    std::map<Key, ByBackend> waiting;
    for (const LayerId id : known.layers) {
      const Layer& layer = pooled_.layers[id];
      waiting[key_of(layer.parent, layer)][layer.backend].push_back(id);
    }
    for (const LayerId id : OuterLayersFirst(network.layers)) {
      const Layer& layer = run_.layers[id];
      ByBackend& namesakes = waiting[key_of(Pooled(layer.parent), layer)];
      if (layer.parent && namesakes.empty()) {
        layers_[id] = pooled_.layers.Add(layer);
        continue;
      }
      const auto same = namesakes.find(layer.backend);
      if (same == namesakes.end()) {
        Refuse(fmt::format("its layer \"{}\" differs in name, operator or back end",
                           DisplayName(layer)));
      }
      layers_[id] = same->second.front();
      if (ShapesOf(layer) != ShapesOf(pooled_.layers[layers_[id]])) {
        Refuse(fmt::format("its layer \"{}\" has other shapes", DisplayName(layer)));
      }
      same->second.pop_front();
      if (same->second.empty()) namesakes.erase(same);
    }
  }

  [[nodiscard]] bool IsNew(LayerId pooled) const { return pooled.index >= known_layers_; }

  // The new layers are copies of the run's, and still refer to the run's rows.
  void RenumberNewLayers() {
    Guid last = 0;
    for (const Layer& layer : pooled_.layers) last = std::max(last, layer.id);
    for (Layer& layer : std::span(pooled_.layers).subspan(known_layers_)) {
      layer.id = ++last;
      layer.parent = Pooled(layer.parent);
      for (LayerId& input : layer.inputs) input = Pooled(input);
      for (Property& property : layer.properties) {
        property = {Pooled(property.key), Pooled(property.value)};
      }
    }
  }

  // Each new layer comes after the layer that it follows in the run.
  void PlaceNewLayers(Network& known, const Network& network) const {
    std::map<LayerId, std::vector<LayerId>> followers;
    LayerId before;
    for (const LayerId id : network.layers) {
      if (IsNew(layers_[id])) {
        followers[before].push_back(layers_[id]);
      } else {
        before = layers_[id];
      }
    }
    std::vector<LayerId> order = followers[LayerId()];
    for (const LayerId id : known.layers) {
      order.push_back(id);
      order.insert(order.end(), followers[id].begin(), followers[id].end());
    }
    known.layers = std::move(order);
  }

  // A layer costs nothing in the inferences of a run that lacks it.
  void PoolLayerAverages(const Network& known, const Network& network, double share) {
    std::map<LayerId, LayerId> in_run;
    for (const LayerId id : network.layers) in_run[layers_[id]] = id;
    for (const LayerId id : known.layers) {
      std::optional<Average>& average = pooled_.layers[id].average;
      if (!average) continue;
      if (IsNew(id)) {
        average->per_inference *= share;
      } else if (in_run.contains(id)) {
        PoolAverage(average, run_.layers[in_run[id]].average, share);
      } else {
        average->per_inference *= 1 - share;
      }
    }
  }

  [[nodiscard]] LayerId Pooled(LayerId layer) const { return layer ? layers_[layer] : layer; }
  TextId Pooled(TextId text) { return pooled_.text.Intern(run_.text[text]); }

  // The run's weight in a pooled mean. It goes by inferences if both say how many they had, and
  // otherwise by runs.
  [[nodiscard]] double ShareOfRun(NetworkId network) const {
    const auto count = [&](const Model& model) {
      return static_cast<double>(
          model.networks[network].average.value_or(Average()).count.value_or(0));
    };
    return count(run_) > 0 && count(pooled_) > 0 ? count(run_) / (count(run_) + count(pooled_))
                                                 : 1.0 / (pooled_.runs + 1);
  }

  void FindPooledKernels() {
    std::multimap<std::tuple<LayerId, std::string, std::string>, KernelId> waiting;
    for (const Kernel& kernel : pooled_.kernels) {
      waiting.emplace(std::tuple(kernel.layer, kernel.name, kernel.launch),
                      pooled_.kernels.IdOf(kernel));
    }
    for (Kernel kernel : run_.kernels) {
      kernel.layer = Pooled(kernel.layer);
      const std::tuple key(kernel.layer, kernel.name, kernel.launch);
      const auto same = waiting.lower_bound(key);
      if (same == waiting.end() || same->first != key) {
        kernels_.Add(pooled_.kernels.Add(std::move(kernel)));
        continue;
      }
      if (kernel.layer) {
        PoolAverage(pooled_.kernels[same->second].average, kernel.average,
                    ShareOfRun(pooled_.layers[kernel.layer].network));
      }
      kernels_.Add(waiting.extract(same).mapped());
    }
  }

  template <typename Row>
  static void Shift(Id<Row>& id, std::size_t by) {
    if (id) id = Id<Row>(id.index + by);
  }

  void AddExecutions() {
    const std::size_t threads = pooled_.threads.size();
    const std::size_t workloads = pooled_.workloads.size();
    const std::size_t executions = pooled_.executions.size();
    first_inference_ = pooled_.inferences.size();
    if (executions + run_.executions.size() >= ExecutionId::kNone) {
      throw LimitError("the runs together have more executions than the limit of 4,294,967,294");
    }
    for (const Thread& thread : run_.threads) pooled_.threads.Add({ProcessId(0), thread.id});
    for (const Workload& row : run_.workloads) {
      pooled_.workloads.Add({row.id, Pooled(row.layer), Pooled(row.backend), row.id_is_made_up});
    }
    for (Inference row : run_.inferences) {
      Shift(row.thread, threads);
      row.first_execution += static_cast<std::uint32_t>(executions);
      if (row.input_shapes) row.input_shapes = Pooled(row.input_shapes);
      pooled_.inferences.Add(row);
    }
    const bool has_costs = !pooled_.costs.empty() || !run_.costs.empty();
    for (std::size_t i = pooled_.costs.size(); has_costs && i < executions; ++i) {
      pooled_.costs.Add(pooled_.executions[i].span.duration);
    }
    for (const Execution& original : run_.executions) {
      Execution row = original;
      row.layer = Pooled(row.layer);
      Shift(row.workload, workloads);
      Shift(row.inference, first_inference_);
      Shift(row.thread, threads);
      pooled_.executions.Add(row);
      if (has_costs) pooled_.costs.Add(run_.CostOf(original));
    }
    for (KernelRun row : run_.kernel_runs) {
      row.kernel = kernels_[row.kernel];
      Shift(row.execution, executions);
      pooled_.kernel_runs.push_back(row);
    }
    for (Overhead row : run_.overheads) {
      row.name = Pooled(row.name);
      Shift(row.inference, first_inference_);
      Shift(row.execution, executions);
      pooled_.overheads.push_back(row);
    }
  }

  void AddNetwork(Network& known, const Network& network) {
    const double share = ShareOfRun(run_.networks.IdOf(network));
    PlaceNewLayers(known, network);
    PoolLayerAverages(known, network, share);
    PoolAverage(known.average, network.average, share);
    for (InferenceId id : network.inferences) {
      Shift(id, first_inference_);
      known.inferences.push_back(id);
    }
    StableSort(known.inferences, [&](InferenceId a, InferenceId b) {
      return pooled_.inferences[a].number < pooled_.inferences[b].number;
    });
    known.losses.insert(known.losses.end(), network.losses.begin(), network.losses.end());
    known.lacks_layers = known.lacks_layers || network.lacks_layers;
  }

  void AddCounters() {
    std::map<std::pair<ProcessId, std::string_view>, Counter*> known;
    for (Counter& counter : pooled_.counters) known[{counter.process, counter.name}] = &counter;
    for (const Counter& counter : run_.counters) {
      const auto same = known.find({counter.process, counter.name});
      if (same == known.end()) continue;
      std::vector<CounterSample>& samples = same->second->samples;
      samples.insert(samples.end(), counter.samples.begin(), counter.samples.end());
    }
  }

  Model& pooled_;
  const Model& run_;
  std::size_t known_layers_ = pooled_.layers.size();
  Table<std::size_t, Layer> depths_;  // Of the run's layers.
  // Where the run's rows are in the pool.
  Table<LayerId, Layer> layers_;
  Table<KernelId, Kernel> kernels_;
  std::size_t first_inference_ = 0;
};

}  // namespace

Model Pool(Model pooled, const Model& run) {
  Pooler(pooled, run).Add();
  return pooled;
}

}  // namespace inferlap
