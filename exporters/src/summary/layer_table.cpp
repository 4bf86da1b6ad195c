#include "summary/layer_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include "inferlap/model/units.hpp"
#include "summary/summary_writers.hpp"

namespace inferlap {
namespace {

struct NestedRow {
  const LayerSummary* summary;
  std::size_t depth;
};

// The costliest layers and all that they run inside. A family stands where its costliest does.
std::vector<NestedRow> NestRows(const Model& model, const NetworkSummary& network,
                                std::size_t top) {
  std::map<LayerId, const LayerSummary*> parents;
  for (const LayerSummary& row : network.layers) {
    if (const LayerId parent = model.layers[row.layer].parent) parents[parent];
  }
  for (const LayerSummary& row : network.layers) {
    if (const auto found = parents.find(row.layer); found != parents.end()) found->second = &row;
  }
  std::map<LayerId, std::vector<const LayerSummary*>> inner;
  std::set<LayerId> shown;
  for (std::size_t rank = 0; rank < RowsShown(network.ranking.size(), top); ++rank) {
    const LayerSummary* row = &network.layers[network.ranking[rank]];
    while (row != nullptr && shown.insert(row->layer).second) {
      const LayerId parent = model.layers[row->layer].parent;
      inner[parent].push_back(row);
      row = parent ? parents[parent] : nullptr;
    }
  }
  std::vector<NestedRow> rows;
  std::vector<NestedRow> waiting;
  const auto await_inner = [&](LayerId parent, std::size_t depth) {
    const std::vector<const LayerSummary*>& family = inner[parent];
    std::transform(family.rbegin(), family.rend(), std::back_inserter(waiting),
                   [&](const LayerSummary* row) {
                     return NestedRow{row, depth};
                   });
  };
  await_inner({}, 0);
  while (!waiting.empty()) {
    const NestedRow row = rows.emplace_back(waiting.back());
    waiting.pop_back();
    await_inner(row.summary->layer, row.depth + 1);
  }
  return rows;
}

std::string DurationOr(std::optional<double> time, std::string_view unknown) {
  return time ? FormatDuration(*time) : std::string(unknown);
}

// Where a runtime calls every convolution the same, they are counted in the order of running.
std::map<LayerId, std::string> NumbersOfRepeatedNames(const Model& model,
                                                      const NetworkSummary& network,
                                                      std::span<const NestedRow> shown) {
  std::map<std::string_view, std::vector<LayerId>> namesakes;
  for (const NestedRow& row : shown) namesakes[model.layers[row.summary->layer].name];
  for (const LayerSummary& row : network.layers) {
    const Layer& layer = model.layers[row.layer];
    if (!layer.name_is_generated || layer.name_is_placeholder) continue;
    const auto found = namesakes.find(layer.name);
    if (found != namesakes.end()) found->second.push_back(row.layer);
  }
  std::map<LayerId, std::string> numbers;
  for (const auto& [name, layers] : namesakes) {
    if (name.empty()) continue;
    for (std::size_t i = 1; i < layers.size(); ++i) numbers[layers[i]] = fmt::format(" #{}", i + 1);
  }
  return numbers;
}

// Says what the figures are, wherever they are not each layer's own wall time.
void WriteLayerFootnotes(const Model& model, std::span<const NestedRow> rows, bool of_averages,
                         Prose& prose) {
  std::map<TimeMeaning, std::set<std::string_view>> backends;
  bool nests = false;
  bool has_mean = false;
  for (const auto& [row, depth] : rows) {
    const std::string_view backend = model.runtime->ShortBackend(model.layers[row->layer].backend);
    backends[row->meaning].insert(backend.empty() ? "GPU" : backend);
    nests = nests || depth > 0;
    has_mean = has_mean || row->is_mean;
  }
  if (nests) prose.Footnote("A layer's time leaves out the layers that run inside it.");
  if (has_mean && !of_averages) {
    prose.Footnote(
        "* This is the mean over all inferences, because the layer runs in only some of them.");
  }
  if (const auto& timed = backends[TimeMeaning::kDeviceWork]; !timed.empty()) {
    prose.Footnote(
        fmt::format("{} layers show their kernels' time. The time spent waiting for those kernels "
                    "is not counted again.",
                    fmt::join(timed, " and ")));
  }
  if (const auto& queued = backends[TimeMeaning::kQueueing]; !queued.empty()) {
    prose.Footnote(
        fmt::format("{} times are the time to enqueue, not to run.", fmt::join(queued, " and ")));
  }
}

// Findings give shares of an inference, which would otherwise seem to contradict the table.
void NoteWhatSharesAreOf(const Model& model, const NetworkSummary& network, Prose& prose) {
  const double sum = network.basis_of_shares;
  if (network.layers_time <= 0 || !network.latency) return;
  if (model.networks[network.network].lacks_layers) return;
  if (std::abs(sum - *network.latency) < 0.05 * *network.latency) return;
  prose.Footnote(fmt::format("Shares are of the layers' sum, which is {}.", FormatDuration(sum)));
}

}  // namespace

void WriteLayerTable(const Model& model, const NetworkSummary& network, std::size_t top,
                     Prose& prose) {
  const std::vector<NestedRow> rows = NestRows(model, network, top);
  const auto any_row = [&](auto test) {
    return std::any_of(rows.begin(), rows.end(), [&](NestedRow row) { return test(*row.summary); });
  };
  const bool of_averages =
      any_row([&](const LayerSummary& row) { return model.layers[row.layer].average.has_value(); });
  // With no finished inference, only single executions are known.
  const bool by_call = !of_averages && network.inferences.count == 0;
  const bool shows_calls = any_row(
      [](const LayerSummary& row) { return row.calls && std::abs(*row.calls - 1) > 0.005; });
  // The rates take their room from the bars, and not from the names.
  const bool shows_rates =
      any_row([](const LayerSummary& row) { return row.bytes_per_second || row.macs_per_second; });
  constexpr auto kRight = TextTable::Align::kRight;
  const char* const usual = of_averages ? "mean" : by_call ? "median call" : "median";
  TextTable table({{"layer", TextTable::Align::kLeft, true},
                   {"operator", TextTable::Align::kLeft, true},
                   {"backend"},
                   {"calls", kRight},
                   {usual, kRight},
                   {of_averages ? "median" : "p90", kRight},
                   {"GMAC/s", kRight},
                   {"GB/s", kRight},
                   {"share", kRight},
                   {""}});
  std::map<LayerId, std::string> numbers = NumbersOfRepeatedNames(model, network, rows);
  for (const auto& [row, depth] : rows) {
    const Layer& layer = model.layers[row->layer];
    const Stats& stats = by_call ? row->cost : row->time;
    const auto known = [&](double time) {
      return stats.count > 0 ? time : std::optional<double>();
    };
    std::string time = DurationOr(by_call ? known(stats.median) : row->per_inference, "-");
    std::string spread = DurationOr(row->is_mean ? std::nullopt : known(stats.p90), "-");
    if (layer.average) {
      spread = DurationOr(shows_calls ? std::nullopt : layer.average->median, "");
    } else if (row->is_mean) {
      time.insert(0, "* ");
    }
    const double largest = network.layers[network.ranking.front()].share;
    table.AddRow({{Indent(depth) + DisplayName(layer) + numbers[row->layer]},
                  {layer.op},
                  {std::string(model.runtime->ShortBackend(layer.backend))},
                  {shows_calls && row->calls ? fmt::format("{:.4g}", *row->calls) : ""},
                  {time},
                  {spread},
                  {row->macs_per_second ? FormatRate(*row->macs_per_second) : ""},
                  {row->bytes_per_second ? FormatRate(*row->bytes_per_second) : ""},
                  {FormatPercent(row->share)},
                  {Bar(row->share / largest, shows_rates ? kShareBarWidth / 2 : kShareBarWidth),
                   Ink::kBlue}});
  }
  prose.Table(table);
  prose.NoteHiddenRows(network.layers.size() - rows.size());
  NoteWhatSharesAreOf(model, network, prose);
  WriteLayerFootnotes(model, rows, of_averages, prose);
}

}  // namespace inferlap
