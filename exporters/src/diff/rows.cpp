#include "diff/rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "inferlap/model/units.hpp"

namespace inferlap::diff {
namespace {

bool HasChanged(const Difference& time) {
  return time.verdict != ChangeVerdict::kSame && time.verdict != ChangeVerdict::kUnclear;
}

// From 0, for a layer with nothing to tell, to 3 for one that fails the gate.
int Interest(const LayerComparison& layer) {
  if (layer.time.fails) return 3;
  if (HasChanged(layer.time) || layer.moved) return 2;
  return layer.time.suspect || !layer.changes.empty() ? 1 : 0;
}

Ink VerdictInk(const Difference& time) {
  if (time.fails) return Ink::kRed;
  if (time.verdict == ChangeVerdict::kFaster) return Ink::kGreen;
  return time.verdict == ChangeVerdict::kSame ? Ink::kPlain : Ink::kYellow;
}

std::string ShareWords(const std::optional<double>& share) {
  if (!share) return "";
  return FormatPercent(std::abs(*share) < 0.0005 ? 0 : *share);  // Or it would be "-0.0%".
}

std::vector<TextTable::Cell> CellsOf(const Row& row) {
  const Difference& time = *row.time;
  const auto median = [](const Distribution& side) {
    return side.count == 0 ? "" : FormatDuration(side.median);
  };
  const std::string estimate = EstimateWords(time);
  return {{row.name, time.fails ? Ink::kBold : Ink::kPlain},
          {VerdictWords(row), VerdictInk(time)},
          {median(time.before)},
          {median(time.after)},
          {ChangeWords(MeasuredChange(time)), estimate.empty() ? VerdictInk(time) : Ink::kPlain},
          {estimate, VerdictInk(time)},
          {IntervalWords(time), Ink::kDim},
          {row.layer != nullptr ? ShareWords(row.layer->share) : ""},
          {Remark(row)}};
}

}  // namespace

Row RowOf(const LayerComparison& layer) { return {DisplayName(layer), &layer.time, &layer}; }

std::vector<Row> InferenceRows(const NetworkComparison& network, bool all) {
  std::vector<Row> rows = {{std::string(kWholeInference), &network.inference}};
  const auto add = [&](std::string name, const std::optional<Difference>& time) {
    // Where the whole inference went the same way, it tells nothing new.
    if (time &&
        (all || time->fails || (HasChanged(*time) && time->verdict != network.inference.verdict))) {
      rows.push_back({std::move(name), &*time});
    }
  };
  add(fmt::format("tail (p{})", network.tail_percentile), network.tail);
  add("first inference", network.first_inference);
  return rows;
}

std::string VerdictWords(const Row& row) {
  // A change that anyone would notice in the figures beside it is not called "unchanged".
  constexpr double kNoticeable = 0.05;
  const Difference& time = *row.time;
  if (row.layer != nullptr && row.layer->ignored) return "ignored";
  if (time.verdict == ChangeVerdict::kSame) {
    const bool noticeable =
        std::abs(time.change.value_or(1)) > std::min(kNoticeable, time.threshold);
    return noticeable ? "too small to matter" : "unchanged";
  }
  if (time.verdict != ChangeVerdict::kUnclear) return std::string(NameOf(time.verdict));
  if (time.before.count == 0) return time.fails ? "wrong back end" : "";
  return "cannot tell";
}

std::string ChangeWords(std::optional<double> change) {
  return change ? FormatChange(*change) : "";
}

std::string EstimateWords(const Difference& time) {
  if (time.of_fastest) return "fastest " + ChangeWords(time.change);
  if (time.of_slow_times) return "slow times " + ChangeWords(time.change);
  return time.corrected ? ChangeWords(time.change) : "";
}

std::string IntervalWords(const Difference& time) {
  if (!time.interval) return "";
  return FormatChange(time.interval->low) + " to " + FormatChange(time.interval->high);
}

std::string Remark(const Row& row) {
  if (row.layer == nullptr) return "";
  const LayerComparison& layer = *row.layer;
  std::vector<std::string> remarks;
  if (layer.moved) {
    remarks.push_back(layer.backend_before + " → " + layer.backend_after);
  } else if (layer.fell_back || layer.on_wrong_backend) {
    remarks.push_back("on " + layer.backend_after);
  }
  for (const LayerChange& change : layer.changes) {
    if (change.what == "name") {
      remarks.push_back("was " + change.before);
    } else if (change.what != "back end") {
      remarks.push_back("new " + change.what);
    }
  }
  if (layer.takes_over) remarks.emplace_back("next to removed layers");
  if (layer.queue_time) remarks.emplace_back("queueing or waiting");
  return fmt::format("{}", fmt::join(remarks, ", "));
}

std::string_view EstimateTitle(const NetworkComparison& network) {
  const bool corrected =
      std::any_of(network.layers.begin(), network.layers.end(),
                  [](const LayerComparison& layer) { return layer.time.corrected; });
  return corrected ? "corrected" : "estimate";
}

std::vector<std::size_t> LayersToShow(const NetworkComparison& network,
                                      std::optional<std::size_t> top) {
  constexpr std::size_t kMostInteresting = 20;
  constexpr std::size_t kLargest = 5;
  std::vector<std::size_t> shown = network.ranking;
  if (top) {
    shown.resize(RowsShown(shown.size(), *top));
    return shown;
  }
  std::vector<std::size_t> by_interest = shown;
  std::stable_sort(by_interest.begin(), by_interest.end(), [&](std::size_t a, std::size_t b) {
    return Interest(network.layers[a]) > Interest(network.layers[b]);
  });
  std::set<std::size_t> kept;
  for (const std::size_t i : by_interest) {
    if (kept.size() < kMostInteresting && Interest(network.layers[i]) != 0) kept.insert(i);
  }
  // The largest measured changes are shown whether or not anything could be confirmed.
  std::size_t largest = 0;
  std::erase_if(shown, [&](std::size_t i) {
    const LayerComparison& layer = network.layers[i];
    const bool is_large =
        (!layer.time.fails && ++largest <= kLargest) || std::abs(layer.share.value_or(0)) >= 0.1;
    return !is_large && !kept.contains(i);
  });
  return shown;
}

TextTable LayerTable(const Comparison& comparison, const NetworkComparison& network,
                     std::span<const std::size_t> layers) {
  constexpr auto kRight = TextTable::Align::kRight;
  TextTable table({{.title = "layer", .shrinks = true},
                   {"verdict"},
                   {"base", kRight},
                   {comparison.base_runs.empty() ? "median" : "new", kRight},
                   {"change", kRight},
                   {std::string(EstimateTitle(network)), kRight},
                   {"95% interval", kRight},
                   {"share", kRight},
                   {.title = "note", .overflows = true}});
  for (const Row& row : InferenceRows(network, false)) table.AddRow(CellsOf(row));
  for (const std::size_t i : layers) table.AddRow(CellsOf(RowOf(network.layers[i])));
  return table;
}

}  // namespace inferlap::diff
