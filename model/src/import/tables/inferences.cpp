#include "import/tables/inferences.hpp"

#include <algorithm>
#include <cmath>

#include "support/sorting.hpp"

namespace inferlap::tables {

InferenceId InferenceGrouper::Add(Span span, const std::vector<ListedExecution>& executions,
                                  bool is_whole, const Describe& describe) {
  // A loop repeats its layers any number of times, so only the set of them counts.
  std::vector<Key> keys;
  keys.reserve(executions.size());
  for (const ListedExecution& execution : executions)
    keys.emplace_back(execution.place, execution.name);
  StableSort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  const auto in_last = [&](const Key& key) { return last_->layers.contains(key); };
  if (is_whole || last_ == nullptr || !std::all_of(keys.begin(), keys.end(), in_last)) {
    last_ = &networks_[std::move(keys)];
  }
  Known& known = *last_;
  if (!known.network) known.network = builder_.AddNetwork();
  const ThreadId thread = builder_.ThreadOf({});
  const InferenceId inference = builder_.AddInference(known.network, span, thread);
  for (std::size_t i = 0; i < executions.size(); ++i) {
    LayerId& id = known.layers[{executions[i].place, executions[i].name}];
    if (!id) {
      Layer layer = describe(i);
      layer.name = executions[i].name;
      builder_.Charge(2 * (sizeof(Key) + layer.name.size()));
      id = builder_.AddLayer(known.network, std::move(layer));
    }
    builder_.AddExecution(id, inference, executions[i].span, thread);
  }
  return inference;
}

double TotalDuration(const std::vector<ListedExecution>& executions) {
  double total = 0;
  for (const ListedExecution& execution : executions)
    total += static_cast<double>(execution.span.duration);
  return total;
}

void LayOut(std::vector<ListedExecution>& executions, double busy, Span within) {
  const Span whole{within.start,
                   static_cast<Nanos>(std::min(busy, static_cast<double>(within.duration)))};
  const double total = TotalDuration(executions);
  double done = 0;
  Nanos start = whole.start;
  for (ListedExecution& execution : executions) {
    done += static_cast<double>(execution.span.duration);
    const double part = total > 0 ? done / total : 0;
    const Nanos end = std::clamp<Nanos>(
        whole.start + std::llround(part * static_cast<double>(whole.duration)), start, whole.End());
    execution.span = {start, end - start};
    start = end;
  }
}

}  // namespace inferlap::tables
