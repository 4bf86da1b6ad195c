#include "inferlap/model/latency.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/counted.hpp"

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

// One part for each layer that took longer than its median, in no particular order.
std::vector<Explanation::Part> PartsAboveMedian(const Model& model, const Inference& inference,
                                                const Table<double, Layer>& medians) {
  std::vector<std::pair<LayerId, double>> costs;
  for (const Execution& execution : model.ExecutionsOf(inference)) {
    if (!execution.layer || !execution.span.Finished()) continue;
    costs.emplace_back(execution.layer, static_cast<double>(model.CostOf(execution)));
  }
  // A layer may run several workloads, each of which counts towards its median.
  std::sort(costs.begin(), costs.end());
  std::vector<Explanation::Part> parts;
  for (std::size_t i = 0; i < costs.size();) {
    const LayerId layer = costs[i].first;
    double cost = 0;
    double usual = 0;
    for (; i < costs.size() && costs[i].first == layer; ++i) {
      cost += costs[i].second;
      usual += medians[layer];
    }
    const Nanos added = NearestNanos(cost - usual);
    if (added > 0) parts.push_back({layer, NearestNanos(cost), added});
  }
  return parts;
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
  for (const Execution& execution : model.executions) {
    if (counted(execution)) costs[execution.layer].push_back(model.CostOf(execution));
  }

  Table<NetworkSpread, Network> spreads;
  for (const Network& network : model.networks) {
    std::vector<Nanos> durations;
    for (const InferenceId id : network.inferences) {
      const Span& span = model.inferences[id].span;
      if (span.Finished() && counted(id)) durations.push_back(span.duration);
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
  Table<double, Layer> medians(model.layers.size());
  for (const NetworkSummary& network : summary.networks) {
    for (const LayerSummary& layer : network.layers) {
      if (layer.cost.count > 0) medians[layer.layer] = layer.cost.median;
    }
  }

  std::vector<Explanation> explanations;
  for (const InferenceId id : inferences) {
    const Inference& inference = model.inferences[id];
    if (!inference.network || summary.networks[inference.network].inferences.count == 0) continue;
    std::vector<Explanation::Part> parts = PartsAboveMedian(model, inference, medians);
    std::stable_sort(parts.begin(), parts.end(),
                     [](const auto& a, const auto& b) { return a.added > b.added; });
    parts.resize(std::min(parts.size(), max_parts));
    parts.shrink_to_fit();

    const Nanos excess = NearestNanos(static_cast<double>(inference.span.duration) -
                                      summary.networks[inference.network].inferences.median);
    auto rest = static_cast<double>(excess);
    for (const Explanation::Part& part : parts) rest -= static_cast<double>(part.added);
    explanations.push_back({id, excess, std::move(parts), NearestNanos(rest)});
  }
  return explanations;
}

}  // namespace inferlap
