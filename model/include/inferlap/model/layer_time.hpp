// The one definition of a layer's time, and of what that time measures. Tables, findings, graphs
// and the gate all take it from here.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "inferlap/model/model.hpp"

namespace inferlap {

// A layer's time is its own cost in one inference: all its finished executions added, without the
// layers inside it, in device time where that is known.
class LayerTimes {
 public:
  struct Entry {
    LayerId layer;
    std::uint32_t executions = 0;
    Nanos time = 0;  // Saturates.
  };

  explicit LayerTimes(const Model& model) : model_(model), slots_(model.layers.size()) {}

  // The layers that ran in it, in the order of their first executions. Valid until the next call.
  std::span<const Entry> In(const Inference& inference);

 private:
  const Model& model_;
  std::vector<Entry> entries_;
  Table<std::uint32_t, Layer> slots_;  // Where in `entries_` each layer was last.
};

// The same for the layers that are known only by a Layer::average; 0 for any other.
Table<double, Layer> AverageLayerTimes(const Model& model);

enum class TimeMeaning : std::uint8_t {
  kWork,        // The host's time for the layer's own work.
  kDeviceWork,  // The time of its kernels on a device.
  kQueueing,    // Only the time to queue its work. What the work takes is unknown.
  kWaiting,     // Its own work, and a wait for all that the layers before it queued.
};

Table<TimeMeaning, Layer> TimeMeanings(const Model& model);

}  // namespace inferlap
