// How times spread over a run: histograms, the slowest inferences, and what made each one slow.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "inferlap/model/model.hpp"
#include "inferlap/model/summary.hpp"

namespace inferlap {

// Bins of equal width from `low` to `high`, both included. It has none if there were no values.
struct Histogram {
  Nanos low = 0;
  Nanos high = 0;
  std::vector<std::uint64_t> bins;
  // Far outliers are counted apart, because one of them would squeeze the rest into one bin.
  std::uint64_t above = 0;
};

// Reorders `values`.
Histogram MakeHistogram(std::span<Nanos> values);

// It covers the same inferences and executions as the summary's statistics.
struct NetworkSpread {
  Histogram inferences;
  std::vector<Histogram> layers;     // Of their times, as Network::layers.
  std::vector<InferenceId> slowest;  // Up to ten, the slowest first. The warm-up is included.
};

Table<NetworkSpread, Network> MeasureSpread(const Model& model, const Summary& summary);

// Why one inference differed from the median one.
struct Explanation {
  struct Part {
    LayerId layer;
    Nanos cost = 0;   // In this inference.
    Nanos added = 0;  // Beyond LayerSummary::per_inference.
  };
  InferenceId inference;
  Nanos excess = 0;         // Beyond the median inference; negative if it was faster.
  std::vector<Part> parts;  // The layers that added most, the most first.
  Nanos rest = 0;           // The excess that `parts` do not account for.
  Nanos between = 0;        // The time in which no layer ran, on the host or on a device.
  Nanos between_added = 0;  // Beyond its median. It is a part of `rest`.
};

// The inferences must have finished. Each explanation names at most `max_parts` layers.
std::vector<Explanation> ExplainInferences(const Model& model, const Summary& summary,
                                           std::span<const InferenceId> inferences,
                                           std::size_t max_parts);

}  // namespace inferlap
