#include "summary/layer_details.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "inferlap/model/modules.hpp"
#include "inferlap/model/units.hpp"
#include "row_index.hpp"
#include "summary/figures.hpp"
#include "summary/summary_writers.hpp"

namespace inferlap {
namespace {

class LayerDetails {
 public:
  LayerDetails(const Model& model, const Summary& summary, Prose& prose)
      : model_(model),
        prose_(prose),
        rows_(model.layers.size()),
        readers_(model.layers.size()),
        modules_(ModulePaths(model)),
        kernels_(model.layers, model.kernels, &Kernel::layer),
        kernel_times_(KernelTimes(model, summary)) {
    for (const NetworkSummary& network : summary.networks) {
      for (std::size_t rank = 0; rank < network.ranking.size(); ++rank) {
        const std::size_t position = network.ranking[rank];
        rows_[network.layers[position].layer] = {&network.layers[position], position, rank};
      }
    }
    for (const Layer& layer : model.layers) {
      for (const LayerId input : layer.inputs) readers_[input].push_back(model.layers.IdOf(layer));
    }
  }

  [[nodiscard]] std::size_t RankOf(LayerId id) const { return rows_[id].rank; }

  void Write(LayerId id) {
    const Layer& layer = model_.layers[id];
    if (rows_[id].summary == nullptr) return;
    std::vector<std::string> facts;
    if (!layer.op.empty()) facts.push_back(layer.op);
    if (!layer.backend.empty()) facts.emplace_back(model_.runtime->ShortBackend(layer.backend));
    if (model_.networks.size() > 1)
      facts.push_back(DisplayName(model_, model_.networks[layer.network]));
    prose_.Heading(DisplayName(layer), facts);
    WriteTimes(layer, rows_[id]);
    WriteWork(layer, *rows_[id].summary);
    if (!modules_[id].empty()) prose_.Figures("module", {modules_[id]});
    for (const TensorDescription& tensor : layer.tensors) {
      prose_.Figures(tensor.role,
                     {tensor.shape.empty() ? "shape unknown" : tensor.shape, tensor.data_type});
    }
    std::vector<std::string> parameters;
    parameters.reserve(layer.properties.size());
    for (const Property& property : layer.properties) {
      parameters.push_back(PropertyWords(model_, property));
    }
    List("parameters", parameters);
    WriteNeighbours(layer, id);
    WriteSource(layer);
    WriteKernels(id);
  }

 private:
  struct Row {
    const LayerSummary* summary = nullptr;
    std::size_t position = 0;
    std::size_t rank = 0;
  };

  // One item to a line, since names are long.
  void List(std::string_view label, const std::vector<std::string>& items) {
    if (prose_.IsMarkdown()) return prose_.Figures(label, items);
    for (const std::string& item : items) prose_.Figures(std::exchange(label, ""), {item});
  }

  static std::vector<std::string> SpreadOf(const Average& average) {
    return KnownTimes({{"min", average.min},
                       {"median", average.median},
                       {"mean", average.mean},
                       {"p90", average.p90},
                       {"p99", average.p99},
                       {"max", average.max},
                       {"deviation", average.stddev}});
  }

  static std::vector<std::string> SpreadOf(const Stats& stats) {
    if (stats.count < 2) return {};
    return SpreadOf(Average{.min = stats.min,
                            .p90 = stats.p90,
                            .p99 = stats.p99,
                            .max = stats.max,
                            .stddev = stats.stddev});
  }

  void WriteTimes(const Layer& layer, const Row& place) {
    constexpr std::array kMeanings{"", "the time of its kernels on the device",
                                   "only the time to enqueue its work",
                                   "including a wait for the layers before it"};
    const LayerSummary& row = *place.summary;
    if (!row.per_inference) return prose_.Figures("time", {"not timed"});
    std::vector<std::string> figures{
        fmt::format("{} {}", row.is_mean ? "mean" : "median", FormatDuration(*row.per_inference)),
        "share " + FormatPercent(row.share),
        fmt::format("rank {} of {}", place.rank + 1, model_.networks[layer.network].layers.size())};
    if (row.calls && std::abs(*row.calls - 1) > 0.005)
      figures.push_back(fmt::format("{:.4g} calls", *row.calls));
    if (row.first) figures.push_back("first " + FormatDuration(static_cast<double>(*row.first)));
    prose_.Figures("time", figures);
    if (row.meaning != TimeMeaning::kWork)
      prose_.Figures("that is", {kMeanings.at(static_cast<std::size_t>(row.meaning))});
    prose_.Figures(layer.average ? "one call" : "spread",
                   layer.average ? SpreadOf(*layer.average) : SpreadOf(row.time));
  }

  void WriteWork(const Layer& layer, const LayerSummary& row) {
    const Work work = WorkOf(model_, layer);
    std::vector<std::string> figures;
    if (work.product) figures.emplace_back(NameOf(work.product->kind));
    if (row.macs) figures.push_back(FormatCount(*row.macs, "multiply-accumulate"));
    if (row.bytes) figures.push_back(FormatBytes(*row.bytes) + " read and written");
    if (work.multiplies && !row.macs)
      figures.emplace_back(layer.source ? "its size is unknown" : "give --model to see its size");
    prose_.Figures("work", figures);
    figures.clear();
    if (row.macs_per_second) figures.push_back(FormatRate(*row.macs_per_second) + " GMAC/s");
    if (row.bytes_per_second) figures.push_back(FormatRate(*row.bytes_per_second) + " GB/s");
    prose_.Figures("rate", figures);
    if (!work.layout.empty()) prose_.Figures("layout", {work.layout});
  }

  void ListLayers(std::string_view label, std::span<const LayerId> layers) {
    std::vector<std::string> names;
    for (const LayerId id : layers) {
      const LayerSummary* const row = rows_[id].summary;
      names.push_back(DisplayName(model_.layers[id]));
      if (row != nullptr && row->per_inference)
        names.back() += fmt::format(" ({})", FormatDuration(*row->per_inference));
    }
    List(label, names);
  }

  void WriteNeighbours(const Layer& layer, LayerId id) {
    if (layer.parent) ListLayers("inside", {&layer.parent, 1});
    ListLayers("reads from", layer.inputs);
    ListLayers("read by", readers_[id]);
    if (!layer.inputs.empty() || !readers_[id].empty()) return;
    const std::span<const LayerId> order = model_.networks[layer.network].layers;
    const std::size_t position = rows_[id].position;
    if (position > 0) ListLayers("runs after", order.subspan(position - 1, 1));
    if (position + 1 < order.size()) ListLayers("then runs", order.subspan(position + 1, 1));
  }

  void WriteSource(const Layer& layer) {
    if (!layer.source) return;
    std::vector<std::string> nodes;
    for (const SourceNode& node : layer.source->nodes) {
      nodes.push_back(node.op.empty() ? node.name : fmt::format("{} ({})", node.name, node.op));
    }
    const Origin origin = layer.source->origin;
    if (origin == Origin::kByOrder)
      nodes.emplace_back("matched by order, because its name does not identify it");
    if (origin == Origin::kAdded) nodes.emplace_back("none, because the runtime added it");
    if (origin == Origin::kUnknown) nodes.emplace_back("not found in the model file");
    List("nodes", nodes);
  }

  void WriteKernels(LayerId id) {
    TextTable table({{"kernel", TextTable::Align::kLeft, true},
                     {"launch", TextTable::Align::kLeft, true},
                     {"per inference", TextTable::Align::kRight}});
    for (const std::uint32_t index : kernels_[id]) {
      const Kernel& kernel = model_.kernels[index];
      const std::optional<double> time = kernel_times_[index];
      table.AddRow({{DisplayName(kernel)}, {kernel.launch}, {time ? FormatDuration(*time) : "-"}});
    }
    prose_.Table(table);
  }

  const Model& model_;
  Prose& prose_;
  Table<Row, Layer> rows_;
  Table<std::vector<LayerId>, Layer> readers_;
  Table<std::string, Layer> modules_;
  RowIndex<Layer> kernels_;
  Table<std::optional<double>, Kernel> kernel_times_;
};

}  // namespace

void WriteLayerDetails(const Model& model, const Summary& summary, std::span<const LayerId> layers,
                       std::size_t top, Prose& prose) {
  LayerDetails details(model, summary, prose);
  std::vector<LayerId> shown(layers.begin(), layers.end());
  std::ranges::stable_sort(shown, std::less(),
                           [&](LayerId layer) { return details.RankOf(layer); });
  shown.resize(RowsShown(shown.size(), top));
  std::sort(shown.begin(), shown.end());
  for (const LayerId layer : shown) details.Write(layer);
  prose.NoteHiddenRows(layers.size() - shown.size());
}

}  // namespace inferlap
