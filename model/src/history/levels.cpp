#include "history/levels.hpp"

#include <algorithm>
#include <cmath>

#include "gate/machine_speed.hpp"

namespace inferlap::history {
namespace {

// Builds of the same code differ by about this much, however well their own runs agree.
constexpr double kLeastBuildDeviation = 0.007;
// The deviation between runs to assume before any is observed. It fades as runs are added.
constexpr double kAssumedRunDeviation = 0.15;
// Noise comes in spells, so no build is taken to be steadier than this many builds on either side
// of it.
constexpr std::size_t kNeighbours = 5;

// In a shorter series, half of the differences between builds may be real changes. So they count as
// noise only up to the variance between runs.
constexpr std::size_t kLongSeries = 10;

double Square(double value) { return value * value; }

// Leaves out the highest and the lowest value if there are at least four. It reorders `values`.
double TrimmedMean(std::vector<double>& values) {
  std::sort(values.begin(), values.end());
  const std::size_t cut = values.size() >= 4 ? 1 : 0;
  return gate::Mean(std::span(values).subspan(cut, values.size() - 2 * cut));
}

// The variance of a build with one run is only a guess from its neighbours, so it counts for
// little.
constexpr double kLoneRunDegreesOfFreedom = 0.25;

double DegreesOfFreedom(const Level& level) {
  return std::max(level.runs - 1, kLoneRunDegreesOfFreedom);
}

double PooledVariance(std::span<const Level> levels) {
  double scatter = 0;
  double degrees_of_freedom = 0;
  for (const Level& level : levels) {
    scatter += level.run_variance * DegreesOfFreedom(level);
    degrees_of_freedom += DegreesOfFreedom(level);
  }
  return scatter / degrees_of_freedom;
}

// A build's only run can be compared only with the neighbouring builds. Taking the nearer of the
// two keeps a step sharp, and gives almost no weight to a run that is unlike both.
void EstimateLoneRunVariances(std::vector<Level>& levels) {
  constexpr double kNearestToVariance = 1.5;
  for (std::size_t i = 0; i < levels.size() && levels.size() > 1; ++i) {
    if (levels[i].runs > 1) continue;
    const Level& before = levels[i > 0 ? i - 1 : 1];
    const Level& after = levels[i + 1 < levels.size() ? i + 1 : i - 1];
    levels[i].run_variance = kNearestToVariance * std::min(Square(levels[i].value - before.value),
                                                           Square(levels[i].value - after.value));
  }
}

// Estimates the variance of a build from the differences between successive builds. Unlike the
// variance between runs, this includes noise that all of a build's runs share. It uses medians, so
// that steps and creep do not count as noise.
double VarianceBetweenBuilds(const std::vector<Level>& levels) {
  constexpr double kMadToDeviation = 1.4826;
  constexpr std::size_t kFewestBuilds = 6;
  if (levels.size() < kFewestBuilds) return 0;
  std::vector<double> differences;
  for (std::size_t i = 1; i < levels.size(); ++i) {
    differences.push_back(levels[i].value - levels[i - 1].value);
  }
  return Square(kMadToDeviation * gate::MedianDeviation(std::move(differences))) / 2;
}

void SetOwnVariances(Levels& levels, double least_run_variance) {
  const double overall = std::max({levels.run_variance, least_run_variance,
                                   Square(kAssumedRunDeviation / (1 + levels.degrees_of_freedom))});
  double between_builds = VarianceBetweenBuilds(levels.builds);
  if (levels.builds.size() < kLongSeries) between_builds = std::min(between_builds, overall);
  const double least = std::max(between_builds, Square(kLeastBuildDeviation));
  const std::span<Level> builds = levels.builds;
  for (std::size_t i = 0; i < builds.size(); ++i) {
    const std::size_t first = i - std::min(i, kNeighbours);
    const std::size_t end = std::min(i + kNeighbours + 1, builds.size());
    const double nearby = PooledVariance(builds.subspan(first, end - first));
    builds[i].variance =
        std::max(std::max({overall, nearby, builds[i].run_variance}) / builds[i].runs, least);
  }
}

struct RangeMean {
  double value = 0;
  double machine = 0;
  double weight = 0;
};

RangeMean MeanIn(const std::vector<Level>& levels, BuildRange range) {
  RangeMean mean;
  auto level = std::partition_point(levels.begin(), levels.end(),
                                    [&](const Level& each) { return each.build < range.first; });
  for (; level != levels.end() && level->build <= range.last; ++level) {
    mean.weight += 1 / level->variance;
    const double part = 1 / level->variance / mean.weight;
    mean.value += part * (level->value - mean.value);
    mean.machine += part * (level->machine - mean.machine);
  }
  return mean;
}

}  // namespace

Levels LevelsOf(std::span<const Reading> readings) {
  Levels levels;
  std::vector<double> values;
  ForEachBuild(readings, [&](std::span<const Reading> runs) {
    Level level{.build = runs.front().build,
                .on_other_backend = runs.front().on_other_backend,
                .runs = static_cast<double>(runs.size())};
    values.clear();
    for (const Reading& run : runs) {
      values.push_back(run.Corrected());
      level.machine += run.machine / level.runs;
    }
    level.run_variance = gate::SumOfSquares(values) / DegreesOfFreedom(level);
    level.value = TrimmedMean(values);
    levels.degrees_of_freedom += DegreesOfFreedom(level);
    levels.builds.push_back(level);
  });
  EstimateLoneRunVariances(levels.builds);
  if (!levels.builds.empty()) levels.run_variance = PooledVariance(levels.builds);
  return levels;
}

void SetVariances(std::span<Levels> layers) {
  constexpr std::size_t kSimilarLayers = 9;
  std::vector<Levels*> timed;
  for (Levels& layer : layers) {
    if (!layer.builds.empty()) timed.push_back(&layer);
  }
  if (timed.empty()) return;
  const auto time_of = [](const Levels* layer) { return std::exp(layer->builds.back().value); };
  std::sort(timed.begin(), timed.end(), [&](auto a, auto b) { return time_of(a) > time_of(b); });
  const auto typical = [&](std::size_t first, std::size_t count) {
    return gate::Median(gate::Each(std::span(timed).subspan(first, count), &Levels::run_variance));
  };
  const double of_longest = typical(0, gate::SpeedLayers(gate::Each(timed, time_of)).size());
  const std::size_t count = std::min(kSimilarLayers, timed.size());
  for (std::size_t i = 0; i < timed.size(); ++i) {
    const std::size_t first = std::min(i - std::min(i, count / 2), timed.size() - count);
    SetOwnVariances(*timed[i], std::max(of_longest, typical(first, count)));
  }
}

std::optional<Shift> ShiftBetween(const Levels& levels, BuildRange before, BuildRange after) {
  const RangeMean from = MeanIn(levels.builds, before);
  const RangeMean to = MeanIn(levels.builds, after);
  if (from.weight == 0 || to.weight == 0) return {};
  return Shift{.size = to.value - from.value,
               .error = std::sqrt(1 / from.weight + 1 / to.weight),
               .machine = to.machine - from.machine,
               .time = std::max(from.value, to.value)};
}

}  // namespace inferlap::history
