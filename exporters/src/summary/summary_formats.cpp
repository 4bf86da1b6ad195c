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
                                                     std::size_t top) {
  std::vector<const LayerSummary*> layers;
  for (std::size_t rank = 0; rank < RowsShown(network.ranking.size(), top); ++rank) {
    layers.push_back(&network.layers[network.ranking[rank]]);
  }
  std::sort(layers.begin(), layers.end());
  return layers;
}

std::string_view NameOf(GroupBy by) {
  constexpr std::array kNames{"layer", "operator", "backend", "kernel"};
  return kNames.at(static_cast<std::size_t>(by));
}

}  // namespace inferlap
