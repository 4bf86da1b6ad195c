#include "gate/judge_network.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "gate/added_work.hpp"
#include "gate/figures.hpp"
#include "gate/judge_layers.hpp"
#include "gate/machine_speed.hpp"
#include "gate/measured_times.hpp"
#include "gate/numbers.hpp"
#include "gate/time_sample.hpp"

namespace inferlap::gate {
namespace {

TimeTest TestOfMeasuredTimes(const Sides<TimeSample>& times, bool paired, double threshold) {
  const double margin = std::log1p(threshold);
  return {MeasuredEstimates(times, {.margin = margin, .paired = paired}), margin};
}

// Other programs can lengthen every inference of a run, but not every execution of a layer. So
// with few runs, the layers' fastest times together must show at least half of a change.
void RequireSupportFromLayers(const Sides<NetworkSample>& runs, TimeTest& inference) {
  if (std::min(runs.before.size(), runs.after.size()) >= kRunsToSpotOutlier) return;
  const auto times_its_layers = [](const NetworkSample* run) {
    return !run->layers.empty() &&
           std::none_of(run->layers.begin(), run->layers.end(),
                        [](const LayerSample& layer) { return layer.queue_time; });
  };
  if (!times_its_layers(runs.before.front()) || !times_its_layers(runs.after.front())) return;
  const auto log_of_fastest_sum = [](const NetworkSample* run) {
    double sum = 0;
    for (const LayerSample& layer : run->layers) sum += layer.time.fastest;
    return LogTime(sum);
  };
  const double shift =
      Median(Each(runs.after, log_of_fastest_sum)) - Median(Each(runs.before, log_of_fastest_sum));
  for (Estimate& estimate : inference.estimates) estimate.RequireSupportFrom(shift);
}

// The tail and the first inference fail the gate only if the settings give them their `own`
// threshold. Otherwise they are judged with the `usual` one, for a note.
Difference JudgeTailOrFirst(const Sides<TimeSample>& times, bool paired, std::optional<double> own,
                            double usual) {
  Difference difference = DistributionsOf(times);
  difference.threshold = own.value_or(usual);
  SetVerdict(TestOfMeasuredTimes(times, paired, difference.threshold), difference);
  difference.fails = own && difference.verdict == ChangeVerdict::kSlower;
  return difference;
}

// The highest percentile that has an inference or two above it in every run, or 0 if none has.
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
  network.tail =
      JudgeTailOrFirst(tails, paired, settings.tail_threshold, network.inference.threshold);
}

// The smallest slowdown that would be found in a typical layer. Layers are weighted by their time.
std::optional<double> LayerDetectable(const std::map<std::size_t, TimeTest>& layers,
                                      const NetworkComparison& network, RunCounts counts) {
  if (layers.empty()) return std::nullopt;
  return WeightedMedian(
      Each(layers, [&](const auto& layer) { return layer.second.Detectable(counts); }),
      Each(layers,
           [&](const auto& layer) { return network.layers[layer.first].time.before.median; }));
}

void SetDetectableChanges(const TimeTest& inference, const std::map<std::size_t, TimeTest>& layers,
                          NetworkComparison& network) {
  const RunCounts now = inference.estimates.front().runs;
  network.layer_detectable = LayerDetectable(layers, network, now);
  const std::size_t next = std::max<std::size_t>(2 * std::min(now.before, now.after), 5);
  for (const std::size_t runs : {next, 2 * next}) {
    const RunCounts counts{std::max(runs, now.before), std::max(runs, now.after)};
    network.more_runs.push_back(
        {runs, LayerDetectable(layers, network, counts), inference.Detectable(counts)});
  }
}

}  // namespace

void JudgeNetwork(const MatchedNetwork& matched, const GateSettings& settings, bool paired,
                  NetworkComparison& network, std::vector<GateMessage>& notes) {
  const Sides<TimeSample> times = TimesOf(matched.runs);
  TimeTest inference = TestOfMeasuredTimes(times, paired, network.inference.threshold);
  RequireSupportFromLayers(matched.runs, inference);
  SetVerdict(inference, network.inference);
  network.inference.fails = network.inference.verdict == ChangeVerdict::kSlower;
  JudgeTail(times, settings, paired, network);
  const Sides<TimeSample> first = TimesOf(matched.runs, &NetworkSample::first_inference);
  if (first.before.size() == times.before.size() && first.after.size() == times.after.size()) {
    network.first_inference =
        JudgeTailOrFirst(first, paired, settings.first_threshold, network.inference.threshold);
  }

  AllowForFusion(network);
  const std::map<std::size_t, TimeTest> layers =
      JudgeLayers(matched, settings, paired, network, notes);
  for (LayerComparison& layer : network.layers) {
    layer.time.fails = !layer.ignored && layer.time.verdict == ChangeVerdict::kSlower;
  }
  JudgeAddedWork(matched, inference, network);
  SetDetectableChanges(inference, layers, network);
}

}  // namespace inferlap::gate
