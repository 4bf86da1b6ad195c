#include "inferlap/model/thinning.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "support/sorting.hpp"

namespace inferlap {
namespace {

std::vector<InferenceId> OrderByInterest(const Model& model) {
  // Each inference gets a key in [0, 1), and the lowest keys are kept.
  Table<double, Inference> keys;
  for (const Inference& inference : model.inferences) {
    // However many are taken, multiples of the golden ratio lie evenly and follow no period.
    keys.push_back(std::fmod(inference.number * std::numbers::phi, 1.0));
  }
  for (const Network& network : model.networks) {
    std::vector<InferenceId> ids = network.inferences;
    if (!ids.empty()) keys[ids.front()] = -1;
    // One that never finished counts as the slowest.
    const auto slowness = [&](InferenceId id) {
      const Span& span = model.inferences[id].span;
      return span.Finished() ? span.duration : kMaxTime;
    };
    StableSort(ids, [&](InferenceId a, InferenceId b) { return slowness(a) > slowness(b); });
    for (std::size_t rank = 0; rank < ids.size(); ++rank) {
      const double key = static_cast<double>(rank) / static_cast<double>(ids.size());
      keys[ids[rank]] = std::min(keys[ids[rank]], key);
    }
  }
  std::vector<InferenceId> order;
  order.reserve(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) order.emplace_back(i);
  StableSort(order, [&](InferenceId a, InferenceId b) { return keys[a] < keys[b]; });
  return order;
}

struct SpanCounts {
  Table<std::size_t, Inference> inside;
  std::size_t inside_total = 0;
  std::size_t loose = 0;
};

SpanCounts CountSpans(const Model& model) {
  SpanCounts counts;
  counts.inside.resize(model.inferences.size());
  counts.loose = model.others.size() + model.instants.size();
  const auto count = [&](InferenceId id) {
    if (id) ++counts.inside[id];
    ++(id ? counts.inside_total : counts.loose);
  };
  for (const Execution& execution : model.executions) count(execution.inference);
  for (const Overhead& overhead : model.overheads) count(overhead.inference);
  for (const KernelRun& run : model.kernel_runs) {
    count(run.execution ? model.executions[run.execution].inference : InferenceId());
  }
  return counts;
}

}  // namespace

Thinning Thin(const Model& model, const ThinningLimits& limits) {
  const SpanCounts counts = CountSpans(model);
  Thinning thinning;
  thinning.by_interest = OrderByInterest(model);
  thinning.details.resize(model.inferences.size(), InferenceDetail::kNone);

  // Loose spans get what the inferences leave, and a quarter of the room if they need it.
  const std::size_t loose_room =
      std::max((limits.spans + 3) / 4, limits.spans - std::min(limits.spans, counts.inside_total));
  thinning.loose_stride = std::max<std::size_t>(1, (counts.loose + loose_room - 1) / loose_room);
  std::size_t room = limits.spans - counts.loose / thinning.loose_stride;

  for (const InferenceId id : thinning.by_interest) {
    if (thinning.outlined == limits.inferences) break;
    ++thinning.outlined;
    const bool fits = counts.inside[id] <= room;
    thinning.details[id] = fits ? InferenceDetail::kFull : InferenceDetail::kOutline;
    if (fits) {
      room -= counts.inside[id];
      ++thinning.full;
    }
  }
  return thinning;
}

std::vector<std::size_t> ThinSamples(const Counter& counter, std::size_t limit) {
  const std::vector<CounterSample>& samples = counter.samples;
  std::vector<std::size_t> kept;
  if (samples.size() <= limit) {
    kept.resize(samples.size());
    std::iota(kept.begin(), kept.end(), 0);
    return kept;
  }
  const std::size_t stretches = limit / 2;
  for (std::size_t i = 0; i < stretches; ++i) {
    const CounterSample* const first = samples.data() + i * samples.size() / stretches;
    const CounterSample* const end = samples.data() + (i + 1) * samples.size() / stretches;
    const auto [lowest, highest] =
        std::minmax_element(first, end, [](const auto& a, const auto& b) { return a.raw < b.raw; });
    kept.push_back(std::min(lowest, highest) - samples.data());
    if (lowest != highest) kept.push_back(std::max(lowest, highest) - samples.data());
  }
  return kept;
}

}  // namespace inferlap
