#include "analysis/work.hpp"

#include <array>

#include "graph/rules.hpp"
#include "inferlap/model/operators.hpp"

namespace inferlap {

std::string_view NameOf(ProductKind kind) {
  constexpr std::array kNames{
      "convolution",         "pointwise convolution",  "depthwise convolution",
      "grouped convolution", "transposed convolution", "matrix product",
      "attention layer"};
  return kNames.at(static_cast<std::size_t>(kind));
}

Work WorkOf(const Model& model, const Layer& layer) {
  return layer.source ? layer.source->work : graph::RulesOf(model).work(model, layer, nullptr);
}

void SummarizeWork(const Model& model, Summary& summary) {
  for (NetworkSummary& network : summary.networks) {
    for (LayerSummary& row : network.layers) {
      const Layer& layer = model.layers[row.layer];
      const Work work = WorkOf(model, layer);
      row.macs = work.macs;
      row.bytes = work.bytes;
      // A profile of averages may not count a layer's calls.
      const double calls = row.calls.value_or(1);
      if (work.macs) network.macs += static_cast<double>(*work.macs) * calls;
      if (work.multiplies && !work.macs) ++network.layers_of_unknown_macs;

      const bool times_its_work =
          row.meaning == TimeMeaning::kWork || row.meaning == TimeMeaning::kDeviceWork;
      if ((!work.macs && !work.bytes) || !times_its_work || row.per_inference.value_or(0) <= 0)
        continue;
      const double calls_a_second = calls / *row.per_inference * 1e9;
      if (work.macs) row.macs_per_second = static_cast<double>(*work.macs) * calls_a_second;
      // A reshape names its tensors, but moves nothing.
      if (work.bytes && model.FactsOf(layer).role != LayerRole::kBookkeeping &&
          CommonOperator(layer.op) != "Reshape") {
        row.bytes_per_second = static_cast<double>(*work.bytes) * calls_a_second;
      }
    }
  }
}

}  // namespace inferlap
