// The sentences and tables that the formats for people share. No text here is escaped yet.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "inferlap/model/comparison.hpp"
#include "text/text_table.hpp"

namespace inferlap::diff {

// "5 base runs against 5 new runs, threshold 5.0%".
std::string DescribeInputs(const Comparison& comparison);
// "+18.2% to +21.9%", or nothing.
std::string DescribeInterval(const Difference& time);
// What is special about a layer, such as "CpuAcc → CpuRef", or nothing.
std::string Remark(const LayerComparison& layer);
// The layer's name, or "whole inference".
std::string BudgetSubject(const Comparison& comparison, const BudgetCheck& check);

// The suspects, how to read the changes, and what these runs could have found.
std::vector<std::string> Explanations(const NetworkComparison& network);

// Positions of the layers to show, as DiffStyle::top asks, in the order of the ranking.
std::vector<std::size_t> LayersToShow(const NetworkComparison& network,
                                      std::optional<std::size_t> top);
// Begins with the whole inference.
TextTable LayerTable(const Comparison& comparison, const NetworkComparison& network,
                     std::span<const std::size_t> layers);
TextTable BudgetTable(const Comparison& comparison);

Ink InkOf(GateVerdict verdict);

}  // namespace inferlap::diff
