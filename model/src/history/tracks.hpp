// Arranges the times of a series by network and by layer. Layers are followed from build to build
// with the gate's matching.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "inferlap/model/history_store.hpp"

namespace inferlap::history {

// One time in one run. A long series has millions of these, so they are kept small.
struct Reading {
  std::uint32_t run = 0;
  std::uint32_t build = 0;
  float usual = 0;                // The logarithm of the usual time, as it was measured.
  float machine = 0;              // The part of `usual` that is due to the machine.
  float median = 0;               // In nanoseconds.
  bool on_other_backend = false;  // `machine` was read from layers on another back end.

  [[nodiscard]] double Corrected() const { return static_cast<double>(usual) - machine; }
};

// A layer as one build has it.
struct Appearance {
  std::uint32_t build = 0;
  const LayerSample* layer = nullptr;  // As in the last of the build's runs that has it.
};

struct LayerTrack {
  std::vector<Appearance> appearances;
  std::vector<Reading> readings;
};

struct NetworkRun {
  std::uint32_t run = 0;
  std::uint32_t build = 0;
  const NetworkTimes* times = nullptr;
};

struct NetworkTrack {
  std::vector<NetworkRun> runs;
  std::vector<LayerTrack> layers;  // In the order in which they run.
};

// The result points into the series.
std::vector<NetworkTrack> TracksOf(const SeriesTimes& series);

// The last of `items` at or before `build`, or else the first.
template <typename Item>
const Item& LastUpTo(const std::vector<Item>& items, std::size_t build) {
  const auto is_early = [&](const Item& item) { return item.build <= build; };
  return *(std::partition_point(items.begin() + 1, items.end(), is_early) - 1);
}

// Calls `visit` with each stretch of `items` that belongs to one build.
template <typename Items, typename Visit>
void ForEachBuild(Items& items, Visit visit) {
  for (std::size_t begin = 0, end = 0; begin < items.size(); begin = end) {
    while (end < items.size() && items[end].build == items[begin].build) ++end;
    visit(std::span(items).subspan(begin, end - begin));
  }
}

}  // namespace inferlap::history
