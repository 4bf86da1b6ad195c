// The part of the page's data that describes layers, and the statistics that networks have too.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "html/page.hpp"
#include "html/timeline_data.hpp"
#include "inferlap/model/latency.hpp"
#include "inferlap/model/summary.hpp"
#include "row_index.hpp"

namespace inferlap::html {

// Each adds one key to the object that is open.
void AddPageStats(JsonWriter& json, std::string_view key, const Stats& stats);
void AddHistogram(JsonWriter& json, const Histogram& histogram);
void AddAverage(JsonWriter& json, const std::optional<Average>& average);

class LayerWriter {
 public:
  LayerWriter(const Model& model, const Summary& summary, JsonWriter& json);

  [[nodiscard]] const LayerPositions& Positions() const { return positions_; }

  // Adds "layers".
  void AddLayers(const NetworkSummary& network, const NetworkSpread& spread);
  // A position means something only within one network, so layers of any other are left out.
  void AddPositions(std::string_view key, const std::vector<LayerId>& layers, NetworkId network);

 private:
  void AddDescription(const Layer& layer);
  void AddSource(const LayerSource& source);
  void AddTimes(const LayerSummary& layer);
  void AddWork(const LayerSummary& layer);

  const Model& model_;
  JsonWriter& json_;
  LayerPositions positions_;
  RowIndex<Layer> kernels_;
  Table<std::optional<double>, Kernel> kernel_times_;
  Table<std::string, Layer> modules_;
  ShortForms kernel_forms_;
};

}  // namespace inferlap::html
