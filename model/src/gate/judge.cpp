#include "gate/judge.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "gate/added_work.hpp"
#include "gate/judge_layers.hpp"
#include "gate/machine.hpp"
#include "gate/measured.hpp"
#include "gate/numbers.hpp"
#include "gate/outline.hpp"

namespace inferlap::gate {
namespace {

Case MeasuredCase(const Sides<TimeSample>& times, bool paired, double threshold) {
  const double margin = std::log1p(threshold);
  return {MeasuredEvidence(times, {.margin = margin, .paired = paired}), margin};
}

// Other programs can lengthen every inference of a run, but not every execution of a layer. So
// with few runs, the layers' fastest times together must show at least half of a change.
void VetoContention(const Sides<NetworkSample>& runs, Case& inference) {
  if (std::min(runs.before.size(), runs.after.size()) >= kRunsToOutvote) return;
  const auto tells = [](const NetworkSample* run) {
    return !run->layers.empty() &&
           std::none_of(run->layers.begin(), run->layers.end(),
                        [](const LayerSample& layer) { return layer.queue_time; });
  };
  if (!tells(runs.before.front()) || !tells(runs.after.front())) return;
  const auto log_floor = [](const NetworkSample* run) {
    double sum = 0;
    for (const LayerSample& layer : run->layers) sum += layer.time.fastest;
    return LogTime(sum);
  };
  const double shift = Median(Each(runs.after, log_floor)) - Median(Each(runs.before, log_floor));
  for (Evidence& evidence : inference.evidence) evidence.VetoUnlessBorneOutBy(shift);
}

// For a time that fails the gate only if it has a threshold of its `own`.
Difference JudgeOptional(const Sides<TimeSample>& times, bool paired, std::optional<double> own,
                         double usual) {
  Difference difference = Unjudged(times);
  difference.threshold = own.value_or(usual);
  Conclude(MeasuredCase(times, paired, difference.threshold), difference);
  difference.fails = own && difference.verdict == ChangeVerdict::kSlower;
  return difference;
}

// The highest percentile that has an inference or two above it in every run, or 0.
int TailPercentile(const Sides<TimeSample>& times) {
  std::uint64_t fewest = UINT64_MAX;
  for (const auto* side : {&times.before, &times.after}) {
    for (const TimeSample* run : *side) {
      fewest = std::min(fewest, run->is_average || run->sorted.empty() ? 0 : run->count);
    }
  }
  if (fewest < 9) return 0;
  if (fewest < 19) return 90;
  return fewest < 199 ? 95 : 99;
}

void JudgeTail(const Sides<TimeSample>& times, const GateSettings& settings, bool paired,
               NetworkComparison& network) {
  network.tail_percentile = TailPercentile(times);
  if (network.tail_percentile == 0) return;
  std::deque<TimeSample> storage;
  Sides<TimeSample> tails = times;
  for (auto* side : {&tails.before, &tails.after}) {
    for (const TimeSample*& run : *side) {
      run = &storage.emplace_back(
          SingleTime(QuantileOf(run->sorted, network.tail_percentile / 100.0)));
    }
  }
  network.tail = JudgeOptional(tails, paired, settings.tail_threshold, network.inference.threshold);
}

// Of a typical layer, weighing each by its time.
std::optional<double> LayerDetectable(const std::map<std::size_t, Case>& layers,
                                      const NetworkComparison& network, RunCounts counts) {
  if (layers.empty()) return std::nullopt;
  return WeightedMedian(
      Each(layers, [&](const auto& layer) { return layer.second.Detectable(counts); }),
      Each(layers,
           [&](const auto& layer) { return network.layers[layer.first].time.before.median; }));
}

void StatePower(const Case& inference, const std::map<std::size_t, Case>& layers,
                NetworkComparison& network) {
  const RunCounts now = inference.evidence.front().runs;
  network.layer_detectable = LayerDetectable(layers, network, now);
  const std::size_t next = std::max<std::size_t>(2 * std::min(now.before, now.after), 5);
  for (const std::size_t runs : {next, 2 * next}) {
    const RunCounts counts{std::max(runs, now.before), std::max(runs, now.after)};
    network.more_runs.push_back(
        {runs, LayerDetectable(layers, network, counts), inference.Detectable(counts)});
  }
}

}  // namespace

void JudgeNetwork(const Lineup& lineup, const GateSettings& settings, bool paired,
                  NetworkComparison& network, std::vector<GateMessage>& notes) {
  const Sides<TimeSample> times = TimesOf(lineup.runs);
  Case inference = MeasuredCase(times, paired, network.inference.threshold);
  VetoContention(lineup.runs, inference);
  Conclude(inference, network.inference);
  network.inference.fails = network.inference.verdict == ChangeVerdict::kSlower;
  JudgeTail(times, settings, paired, network);
  const Sides<TimeSample> first = TimesOf(lineup.runs, &NetworkSample::first_inference);
  if (first.before.size() == times.before.size() && first.after.size() == times.after.size()) {
    network.first_inference =
        JudgeOptional(first, paired, settings.first_threshold, network.inference.threshold);
  }

  AllowForFusion(network);
  const std::map<std::size_t, Case> layers = JudgeLayers(lineup, settings, paired, network, notes);
  for (LayerComparison& layer : network.layers) {
    layer.time.fails = !layer.ignored && layer.time.verdict == ChangeVerdict::kSlower;
  }
  JudgeAddedWork(lineup, inference, network);
  StatePower(inference, layers, network);
}

}  // namespace inferlap::gate
