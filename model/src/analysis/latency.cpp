#include "inferlap/model/latency.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/counted.hpp"
#include "analysis/coverage.hpp"
#include "support/sorting.hpp"

namespace inferlap {
namespace {

constexpr std::size_t kHistogramBins = 24;
constexpr std::size_t kSlowestListed = 10;

// Rounds, staying within the range in which sums of two times cannot overflow.
Nanos NearestNanos(double value) {
  constexpr auto kBound = static_cast<double>(kMaxTime) / 2;
  return std::llround(std::clamp(value, -kBound, kBound));
}

std::vector<InferenceId> SlowestInferences(const Model& model, const Network& network) {
  std::vector<InferenceId> ids = network.inferences;
  std::erase_if(ids, [&](InferenceId id) { return !model.inferences[id].span.Finished(); });
  const std::size_t count = std::min(ids.size(), kSlowestListed);
  std::partial_sort(ids.begin(), ids.begin() + static_cast<std::ptrdiff_t>(count), ids.end(),
                    [&](InferenceId a, InferenceId b) {
                      return std::pair(model.inferences[b].span.duration, a) <
                             std::pair(model.inferences[a].span.duration, b);
                    });
  ids.resize(count);
  return ids;
}

// One part for each layer that took longer than usual, in no particular order.
std::vector<Explanation::Part> PartsAboveUsual(std::span<const LayerTimes::Entry> times,
                                               const Table<double, Layer>& usual) {
  std::vector<Explanation::Part> parts;
  for (const LayerTimes::Entry& entry : times) {
    const Nanos added = NearestNanos(static_cast<double>(entry.time) - usual[entry.layer]);
    if (added > 0) parts.push_back({entry.layer, entry.time, added});
  }
  return parts;
}

// A kernel whose start is placed may reach past its inference, and counts only up to its end.
Nanos UncoveredTime(const Model& model, const Inference& inference, std::vector<Span>& busy) {
  if (inference.execution_count == 0) return 0;  // The input times only whole inferences.
  busy.clear();
  for (const Execution& execution : model.ExecutionsOf(inference)) busy.push_back(execution.span);
  auto run = std::ranges::lower_bound(model.kernel_runs, ExecutionId(inference.first_execution), {},
                                      &KernelRun::execution);
  const ExecutionId end(inference.first_execution + inference.execution_count);
  for (; run != model.kernel_runs.end() && run->execution < end; ++run) busy.push_back(run->span);
  if (!std::ranges::is_sorted(busy, {}, &Span::start)) std::ranges::sort(busy, {}, &Span::start);

  Coverage coverage(inference.span);
  for (const Span& span : busy) coverage.Add(span);
  return NearestNanos(coverage.Uncovered());
}

Table<double, Network> MedianTimesBetweenLayers(const Model& model, const Summary& summary) {
  const Counted counted(model, summary);
  Table<double, Network> medians;
  std::vector<Span> busy;
  for (const Network& network : model.networks) {
    std::vector<Nanos> times;
    for (const InferenceId id : network.inferences) {
      if (counted.IsSample(id)) times.push_back(UncoveredTime(model, model.inferences[id], busy));
    }
    medians.Add(times.empty() ? 0 : Quantile(times, 0.5));
  }
  return medians;
}

}  // namespace

Histogram MakeHistogram(std::span<Nanos> values) {
  Histogram histogram;
  if (values.empty()) return histogram;
  const double lower = Quantile(values, 0.25);
  const double upper = Quantile(values, 0.75);
  // Tukey's far fence, but wide enough to hold the 90th percentile, which is shown with it.
  const double fence = std::max(upper + 3 * (upper - lower), 1.02 * Quantile(values, 0.9));

  histogram.low = histogram.high = *std::min_element(values.begin(), values.end());
  const auto highest = static_cast<double>(*std::max_element(values.begin(), values.end()));
  histogram.high = std::max(histogram.low, NearestNanos(std::min(highest, fence)));
  histogram.bins.resize(kHistogramBins);
  const auto width = static_cast<double>(std::max<Nanos>(histogram.high - histogram.low, 1));
  for (const Nanos value : values) {
    if (value > histogram.high) {
      ++histogram.above;
      continue;
    }
    const double bin = static_cast<double>(value - histogram.low) * kHistogramBins / width;
    ++histogram.bins[std::min(static_cast<std::size_t>(bin), kHistogramBins - 1)];
  }
  return histogram;
}

Table<NetworkSpread, Network> MeasureSpread(const Model& model, const Summary& summary) {
  const Counted counted(model, summary);
  Table<std::vector<Nanos>, Layer> costs(model.layers.size());
  LayerTimes times(model);
  for (const Inference& inference : model.inferences) {
    if (!counted.IsSample(model.inferences.IdOf(inference))) continue;
    for (const auto& entry : times.In(inference)) costs[entry.layer].push_back(entry.time);
  }

  Table<NetworkSpread, Network> spreads;
  for (const Network& network : model.networks) {
    std::vector<Nanos> durations;
    for (const InferenceId id : network.inferences) {
      if (counted.IsSample(id)) durations.push_back(model.inferences[id].span.duration);
    }
    NetworkSpread& spread = spreads.emplace_back();
    spread.inferences = MakeHistogram(durations);
    for (const LayerId id : network.layers) spread.layers.push_back(MakeHistogram(costs[id]));
    spread.slowest = SlowestInferences(model, network);
  }
  return spreads;
}

std::vector<Explanation> ExplainInferences(const Model& model, const Summary& summary,
                                           std::span<const InferenceId> inferences,
                                           std::size_t max_parts) {
  Table<double, Layer> usual(model.layers.size());
  for (const NetworkSummary& network : summary.networks) {
    for (const LayerSummary& layer : network.layers) {
      usual[layer.layer] = layer.per_inference.value_or(0);
    }
  }

  LayerTimes times(model);
  const Table<double, Network> usual_between = MedianTimesBetweenLayers(model, summary);
  std::vector<Span> busy;
  std::vector<Explanation> explanations;
  for (const InferenceId id : inferences) {
    const Inference& inference = model.inferences[id];
    if (!inference.network || summary.networks[inference.network].inferences.count == 0) continue;
    std::vector<Explanation::Part> parts = PartsAboveUsual(times.In(inference), usual);
    StableSort(parts, [](const auto& a, const auto& b) { return a.added > b.added; });
    parts.resize(std::min(parts.size(), max_parts));
    parts.shrink_to_fit();

    const Nanos excess = NearestNanos(static_cast<double>(inference.span.duration) -
                                      summary.networks[inference.network].inferences.median);
    auto rest = static_cast<double>(excess);
    for (const Explanation::Part& part : parts) rest -= static_cast<double>(part.added);
    const Nanos between = UncoveredTime(model, inference, busy);
    explanations.push_back(
        {id, excess, std::move(parts), NearestNanos(rest), between,
         NearestNanos(static_cast<double>(between) - usual_between[inference.network])});
  }
  return explanations;
}

}  // namespace inferlap
