#include "history/levels.hpp"

#include <algorithm>
#include <cmath>

#include "gate/machine.hpp"

namespace inferlap::history {
namespace {

// Builds of the same code differ by about this much, however well their own runs agree.
constexpr double kLeastBuildDeviation = 0.007;
// The deviation between runs to assume before any is observed. It fades as runs are added.
constexpr double kAssumedRunDeviation = 0.15;
// Noise comes in spells, so each build is also held to that of this many on either side.
constexpr std::size_t kNeighbours = 5;

// In a shorter series half of the differences between builds may well be real changes, so they are
// believed to be noise only as far as the runs bear that out.
constexpr std::size_t kLongSeries = 10;

double Square(double value) { return value * value; }

// Without the highest and the lowest, where enough are left. Reorders `values`.
double TrimmedMean(std::vector<double>& values) {
  std::sort(values.begin(), values.end());
  const std::size_t cut = values.size() >= 4 ? 1 : 0;
  return gate::Mean(std::span(values).subspan(cut, values.size() - 2 * cut));
}

// What a lone run's distance from its neighbours is worth.
constexpr double kLoneFreedom = 0.25;

double FreedomOf(const Level& level) { return std::max(level.runs - 1, kLoneFreedom); }

double PooledVariance(std::span<const Level> levels) {
  double scatter = 0;
  double freedom = 0;
  for (const Level& level : levels) {
    scatter += level.run_variance * FreedomOf(level);
    freedom += FreedomOf(level);
  }
  return scatter / freedom;
}

// A lone run has only its neighbours to be held against. Taking the nearer one keeps a step sharp,
// and gives a run that is unlike both next to no weight.
void JudgeLoneRuns(std::vector<Level>& levels) {
  constexpr double kNearestToVariance = 1.5;
  for (std::size_t i = 0; i < levels.size() && levels.size() > 1; ++i) {
    if (levels[i].runs > 1) continue;
    const Level& before = levels[i > 0 ? i - 1 : 1];
    const Level& after = levels[i + 1 < levels.size() ? i + 1 : i - 1];
    levels[i].run_variance = kNearestToVariance * std::min(Square(levels[i].value - before.value),
                                                           Square(levels[i].value - after.value));
  }
}

// The variance of a build as its differences from the next show it. Unlike that between runs, it
// holds what a build's runs have in common. Medians keep steps and creep out of it.
double VarianceBetweenBuilds(const std::vector<Level>& levels) {
  constexpr double kMadToDeviation = 1.4826;
  constexpr std::size_t kFewestBuilds = 6;
  if (levels.size() < kFewestBuilds) return 0;
  std::vector<double> differences;
  for (std::size_t i = 1; i < levels.size(); ++i) {
    differences.push_back(levels[i].value - levels[i - 1].value);
  }
  const double centre = gate::Median(differences);
  for (double& difference : differences) difference = std::abs(difference - centre);
  return Square(kMadToDeviation * gate::Median(std::move(differences))) / 2;
}

void SetOwnVariances(Levels& levels, double least_run_variance) {
  const double overall = std::max({levels.run_variance, least_run_variance,
                                   Square(kAssumedRunDeviation / (1 + levels.freedom))});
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
    level.run_variance = gate::Scatter(values) / FreedomOf(level);
    level.value = TrimmedMean(values);
    levels.freedom += FreedomOf(level);
    levels.builds.push_back(level);
  });
  JudgeLoneRuns(levels.builds);
  if (!levels.builds.empty()) levels.run_variance = PooledVariance(levels.builds);
  return levels;
}

void SetVariances(std::span<Levels> layers) {
  constexpr std::size_t kLikeLayers = 9;
  std::vector<Levels*> timed;
  for (Levels& layer : layers) {
    if (!layer.builds.empty()) timed.push_back(&layer);
  }
  if (timed.empty()) return;
  const auto time_of = [](const Levels* layer) { return std::exp(layer->builds.back().value); };
  std::sort(timed.begin(), timed.end(), [&](auto a, auto b) { return time_of(a) > time_of(b); });
  const auto typical = [&](std::size_t first, std::size_t count) {
    return gate::Median(gate::Each(std::span(timed).subspan(first, count),
                                   [](const Levels* layer) { return layer->run_variance; }));
  };
  const double of_longest = typical(0, gate::SpeedLayers(gate::Each(timed, time_of)).size());
  const std::size_t count = std::min(kLikeLayers, timed.size());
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
