#include <algorithm>
#include <array>

#include "summary/summary_writers.hpp"
#include "text/extension.hpp"

namespace inferlap {
namespace {

constexpr auto kSummaryFormats = std::to_array<SummaryFormat>({
    {"table", WriteSummaryTable},
    {"json", WriteSummaryJson},
    {"csv", WriteSummaryCsv},
    {"markdown", WriteSummaryMarkdown},
});

}  // namespace

std::span<const SummaryFormat> SummaryFormats() { return kSummaryFormats; }

const SummaryFormat* FindSummaryFormat(std::string_view name) {
  for (const SummaryFormat& format : kSummaryFormats) {
    if (format.name == name) return &format;
  }
  return nullptr;
}

const SummaryFormat& SummaryFormatForPath(std::string_view path) {
  std::string extension = ExtensionOf(path);
  if (extension == ".md") extension = ".markdown";
  const SummaryFormat* format =
      extension.empty() ? nullptr : FindSummaryFormat(extension.substr(1));
  return format != nullptr ? *format : kSummaryFormats.front();
}

std::size_t RowsShown(std::size_t rows, std::size_t top) {
  return top == 0 ? rows : std::min(rows, top);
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
