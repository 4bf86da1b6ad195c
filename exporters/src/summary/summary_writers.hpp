// The writers behind the table of summary formats, and what they share.
#pragma once

#include <vector>

#include "inferlap/exporters/summary_formats.hpp"

namespace inferlap {

using SummaryWriter = void(const Model& model, const Summary& summary, const SummaryStyle& style,
                           std::ostream& out);
SummaryWriter WriteSummaryTable;
SummaryWriter WriteSummaryMarkdown;
SummaryWriter WriteSummaryJson;
SummaryWriter WriteSummaryCsv;

// How many of `rows` a limit of `top` lets through.
std::size_t RowsShown(std::size_t rows, std::size_t top);
// The costliest of the layers that the style asks for, in the order in which they run.
std::vector<const LayerSummary*> TopLayersInRunOrder(const NetworkSummary& network,
                                                     const SummaryStyle& style);
// "layer", "operator", "backend", "kernel" or "module".
std::string_view NameOf(GroupBy by);

}  // namespace inferlap
