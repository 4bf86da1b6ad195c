// Follows the shapes of each layer's tensors over a run, in which they may change.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "inferlap/model/model.hpp"
#include "support/large_vector.hpp"

namespace inferlap::chrome {

// The smallest and the largest size of one dimension of a shape, which is "64" or "16..256".
std::pair<std::int64_t, std::int64_t> RangeOfDimension(std::string_view dimension);

class ShapeTracker {
 public:
  // `shapes` is the importer's own number for all the shapes of one execution.
  using Describe = std::function<std::vector<TensorDescription>(std::uint32_t shapes)>;

  // Call it for each of the model's executions, in their order.
  void Observe(LayerId layer, std::uint32_t shapes) {
    of_executions_.push_back(shapes);
    if (layer.index >= layers_.size()) layers_.resize(layer.index + 1);
    Seen& seen = layers_[layer];
    if (seen.all.empty() || seen.last != shapes) seen.all.insert(seen.last = shapes);
  }

  // Gives each layer its tensors, with a range such as "16..256" for a dimension that varies.
  void DescribeLayers(Model& model, const Describe& describe) const;

  // Call this after DescribeLayers. It sets Inference::input_shapes from the first layer whose
  // inputs vary, which is as near to the model's own inputs as a trace gets. It sets nothing if an
  // earlier layer's output has a size that depends on the data.
  void DescribeInferences(Model& model, const Describe& describe,
                          bool (*depends_on_data)(std::string_view op)) const;

 private:
  struct Seen {
    std::uint32_t last = 0;
    std::set<std::uint32_t> all;
  };
  Table<Seen, Layer> layers_;
  LargeVector<std::uint32_t> of_executions_;
};

}  // namespace inferlap::chrome
