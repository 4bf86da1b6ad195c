#include "inferlap/model/layer_time.hpp"

#include <algorithm>

namespace inferlap {

std::span<const LayerTimes::Entry> LayerTimes::In(const Inference& inference) {
  entries_.clear();
  for (const Execution& execution : model_.ExecutionsOf(inference)) {
    if (!execution.layer || !execution.span.Finished()) continue;
    std::uint32_t& slot = slots_[execution.layer];
    if (slot >= entries_.size() || entries_[slot].layer != execution.layer) {
      slot = static_cast<std::uint32_t>(entries_.size());
      entries_.push_back({execution.layer});
    }
    Entry& entry = entries_[slot];
    ++entry.executions;
    entry.time = std::min(entry.time + std::min(model_.CostOf(execution), kMaxTime), kMaxTime);
  }
  return entries_;
}

Table<double, Layer> AverageLayerTimes(const Model& model) {
  Table<double, Layer> times(model.layers.size());
  for (const Layer& layer : model.layers) {
    if (!layer.average) continue;
    times[model.layers.IdOf(layer)] += layer.average->per_inference;
    if (layer.parent) times[layer.parent] -= layer.average->per_inference;
  }
  // Rounded averages can make the inner layers a little longer than the outer one.
  for (double& time : times) time = std::max(time, 0.0);
  return times;
}

Table<TimeMeaning, Layer> TimeMeanings(const Model& model) {
  std::vector<bool> queues;
  for (const Layer& layer : model.layers) queues.push_back(model.FactsOf(layer).queues);
  for (const Kernel& kernel : model.kernels) {
    if (kernel.on_gpu && kernel.layer) queues[kernel.layer.index] = true;
  }
  // An importer gives device times to all of a network's layers or to none. They show as a cost
  // that differs from the wall time, in a layer with no other inside it.
  std::vector<bool> has_device_times(model.networks.size());
  if (!model.costs.empty()) {
    std::vector<bool> tells = queues;
    for (const Layer& layer : model.layers) {
      if (layer.parent) tells[layer.parent.index] = false;
    }
    for (const Execution& execution : model.executions) {
      if (execution.layer && tells[execution.layer.index] &&
          model.CostOf(execution) != execution.span.duration) {
        has_device_times[model.layers[execution.layer].network.index] = true;
      }
    }
  }

  Table<TimeMeaning, Layer> meanings(model.layers.size(), TimeMeaning::kWork);
  for (const Network& network : model.networks) {
    const bool timed = has_device_times[model.networks.IdOf(network).index];
    bool follows_queueing = false;
    for (const LayerId layer : network.layers) {
      if (queues[layer.index]) {
        meanings[layer] = timed ? TimeMeaning::kDeviceWork : TimeMeaning::kQueueing;
      } else if (follows_queueing) {
        meanings[layer] = TimeMeaning::kWaiting;
      }
      follows_queueing = meanings[layer] == TimeMeaning::kQueueing;
    }
  }
  return meanings;
}

}  // namespace inferlap
