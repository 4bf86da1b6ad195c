// The writers behind the table of summary formats, and what they share.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "inferlap/exporters/summary_formats.hpp"
#include "text/rows.hpp"

namespace inferlap {

using SummaryWriter = void(const Model& model, const Summary& summary, const SummaryStyle& style,
                           std::ostream& out);
SummaryWriter WriteSummaryTable;
SummaryWriter WriteSummaryMarkdown;
SummaryWriter WriteSummaryJson;
SummaryWriter WriteSummaryCsv;

// The costliest of the layers that the style asks for, in the order in which they run.
std::vector<const LayerSummary*> TopLayersInRunOrder(const NetworkSummary& network,
                                                     const SummaryStyle& style);
// A network's multiply-accumulates as a whole number.
inline std::uint64_t WholeMacs(const NetworkSummary& network) {
  return std::llround(std::min(network.macs, 1e18));
}

}  // namespace inferlap
