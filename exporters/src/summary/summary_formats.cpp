#include <algorithm>
#include <array>

#include "format_table.hpp"
#include "summary/summary_writers.hpp"

namespace inferlap {
namespace {

constexpr auto kSummaryFormats = std::to_array<SummaryFormat>({
    {"table", WriteSummaryTable, ".txt"},
    {"json", WriteSummaryJson, ".json"},
    {"csv", WriteSummaryCsv, ".csv"},
    {"markdown", WriteSummaryMarkdown, ".md"},
});

}  // namespace

std::span<const SummaryFormat> SummaryFormats() { return kSummaryFormats; }

const SummaryFormat* FindSummaryFormat(std::string_view name) {
  return FormatNamed(SummaryFormats(), name);
}

const SummaryFormat& SummaryFormatForPath(std::string_view path) {
  const SummaryFormat* format = FormatForPath(SummaryFormats(), path);
  return format != nullptr ? *format : kSummaryFormats.front();
}

std::vector<const LayerSummary*> TopLayersInRunOrder(const NetworkSummary& network,
                                                     const SummaryStyle& style) {
  std::vector<const LayerSummary*> layers;
  for (const std::size_t position : network.ranking) {
    const LayerSummary& row = network.layers[position];
    if (!style.layers || std::ranges::binary_search(*style.layers, row.layer))
      layers.push_back(&row);
  }
  layers.resize(RowsShown(layers.size(), style.top.value_or(0)));
  std::sort(layers.begin(), layers.end());
  return layers;
}

std::string_view NameOf(GroupBy by) {
  constexpr std::array kNames{"layer", "operator", "backend", "kernel", "module"};
  return kNames.at(static_cast<std::size_t>(by));
}

}  // namespace inferlap
