#include "history/sparkline.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace inferlap::history {

std::string Sparkline(const TimeCourse& course, std::size_t builds, std::size_t width) {
  constexpr std::array kBlocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  // The full height is at least this much of the lowest time, so that noise does not fill it.
  constexpr double kLeastRange = 0.4;
  struct Cell {
    double mean = 0;
    double builds = 0;
  };
  if (course.builds.empty()) return {};
  std::vector<Cell> cells(std::min(builds, width));
  for (const BuildPoint& point : course.builds) {
    Cell& cell = cells[point.build * cells.size() / builds];
    cell.mean += (point.usual - cell.mean) / ++cell.builds;
  }
  double low = HUGE_VAL;
  double high = 0;
  for (const Cell& cell : cells) {
    if (cell.builds == 0) continue;
    low = std::min(low, cell.mean);
    high = std::max(high, cell.mean);
  }
  const double range = std::max(high - low, kLeastRange * low);
  std::string line;
  for (const Cell& cell : cells) {
    const double height = range > 0 ? (cell.mean - low) / range * kBlocks.size() : 0;
    const auto block = static_cast<std::size_t>(height > 0 ? std::min(height, 7.0) : 0);
    line += cell.builds == 0 ? "·" : kBlocks.at(block);
  }
  return line;
}

}  // namespace inferlap::history
