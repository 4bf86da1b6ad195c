// A compared time in words, as every format for people has it, and the table of those.
// No text here is escaped yet.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "inferlap/model/comparison.hpp"
#include "text/rows.hpp"
#include "text/text_table.hpp"

namespace inferlap::diff {

struct Row {
  std::string name;
  const Difference* time = nullptr;
  const LayerComparison* layer = nullptr;  // Null for a time of the whole inference.
};

Row RowOf(const LayerComparison& layer);
// The whole inference, then its tail and the first one: `all`, or only those that changed.
std::vector<Row> InferenceRows(const NetworkComparison& network, bool all);

// Each of these is empty where there is nothing to say.

// "slower", "unchanged", "too small to matter", "ignored", "cannot tell" and so on.
std::string VerdictWords(const Row& row);
std::string ChangeWords(std::optional<double> change);
// The change that the verdict rests on, if it is not the measured one. Unless it is the corrected
// one, it says what it is of: "fastest +20.0%".
std::string EstimateWords(const Difference& time);
// "+18.2% to +21.9%".
std::string IntervalWords(const Difference& time);
// What is special about a layer, such as "new shapes" or the back ends that it moved between.
std::string Remark(const Row& row);

std::string_view EstimateTitle(const NetworkComparison& network);

// Positions of the layers to show, as DiffStyle::top asks, in the order of the ranking.
std::vector<std::size_t> LayersToShow(const NetworkComparison& network,
                                      std::optional<std::size_t> top);
// Begins with the whole inference.
TextTable LayerTable(const Comparison& comparison, const NetworkComparison& network,
                     std::span<const std::size_t> layers);

}  // namespace inferlap::diff
